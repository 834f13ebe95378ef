#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

// Calls `visit` with the list of `from` and that of `to`, if the kind of `from` has one.
template <typename Visit>
void WithLongLists(const v1::Asset& from, v1::Asset& to, Visit visit) {
  if (from.has_spline()) visit(from.spline().points(), *to.mutable_spline()->mutable_points());
  if (from.has_track()) visit(from.track().keys(), *to.mutable_track()->mutable_keys());
  if (from.has_frame_track()) {
    visit(from.frame_track().frames(), *to.mutable_frame_track()->mutable_frames());
  }
}

// Protobuf calls these two unsafe because they leave it to the caller who frees the items.
void ShareItems(const v1::Asset& from, internal::IndexRange items, v1::Asset& to) {
  WithLongLists(from, to, [&]<typename List>(const List& source, List& list) {
    for (const size_t i : items) {
      const auto& item = source[static_cast<int>(i)];
      list.UnsafeArenaAddAllocated(const_cast<typename List::value_type*>(&item));
    }
  });
}

void DisownItems(v1::Asset& spec) {
  WithLongLists(spec, spec, [](const auto& /*same*/, auto& list) {
    while (!list.empty()) list.UnsafeArenaReleaseLast();
  });
}

}  // namespace

int LongListSize(const v1::Asset& spec) {
  return spec.spline().points_size() + spec.track().keys_size() + spec.frame_track().frames_size();
}

void MoveLongList(v1::Asset& from, v1::Asset& to) {
  if (LongListSize(to) == 0) {
    return WithLongLists(from, to, []<typename List>(const List& source, List& list) {
      list.Swap(const_cast<List*>(&source));
    });
  }
  // With the room made first, nothing can fail while both own the items.
  WithLongLists(from, to,
                [](const auto& source, auto& list) { list.Reserve(list.size() + source.size()); });
  ShareItems(from, {0, static_cast<size_t>(LongListSize(from))}, to);
  DisownItems(from);
}

void ShortenLongList(v1::Asset& spec, int count) {
  WithLongLists(spec, spec, [&](const auto& /*same*/, auto& list) {
    list.DeleteSubrange(list.size() - count, count);
  });
}

ListExcerpt::ListExcerpt(const v1::Asset& whole, internal::IndexRange items) {
  WithLongLists(whole, spec_, [&](const auto& /*source*/, auto& list) {
    list.Reserve(static_cast<int>(items.to - items.from));
  });
  ShareItems(whole, items, spec_);
}

ListExcerpt::~ListExcerpt() { DisownItems(spec_); }

}  // namespace curvecast
