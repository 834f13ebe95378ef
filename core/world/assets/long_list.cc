#include "curvecast/core/world/assets/long_list.h"

#include <ranges>

#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/v1/fields.h"

namespace curvecast {
namespace {

// Every kind of asset that has a long list gives it this field number.
constexpr int kLongListField = 15;

// Calls `visit` with the list of `from` and that of `to`, if the kind of `from` has one.
template <typename Visit>
void WithLongLists(const v1::Asset& from, v1::Asset& to, Visit visit) {
  ForLongList(from, [&](auto list_of, auto list_in) { visit(list_of(from), list_in(to)); });
}

template <typename M>
void CopyWithout(const M& from, M& to, int skipped) {
  CopyFields(from, to, [&](int number) { return number != skipped; });
  CopyUnknownFields(from, to);
}

}  // namespace

// Protobuf calls these two unsafe because they leave it to the caller who frees the items.
void ShareItems(const v1::Asset& from, internal::IndexRange items, v1::Asset& to) {
  WithLongLists(from, to, [&]<typename List>(const List& source, List& list) {
    for (const size_t i : items) {
      const auto& item = source[static_cast<int>(i)];
      list.UnsafeArenaAddAllocated(const_cast<typename List::value_type*>(&item));
    }
  });
}

void DisownItems(v1::Asset& spec, int count) {
  WithLongLists(spec, spec, [&](const auto& /*same*/, auto& list) {
    for (int i = 0; i < count; ++i) list.UnsafeArenaReleaseLast();
  });
}

void CopyWithoutLongList(const v1::Asset& from, v1::Asset& to) {
  int listed_kind = 0;
  VisitFields(from, [&](auto kind, const auto& body, auto body_in) {
    VisitFields(body, [&]<typename Field, typename List>(Field, const List&, auto /*list_in*/) {
      if constexpr (Field::kNumber == kLongListField && std::ranges::range<List>) {
        CopyWithout(body, *body_in(to), kLongListField);
        listed_kind = kind.kNumber;
      }
    });
  });
  CopyWithout(from, to, listed_kind);
}

v1::StoredAsset WithoutLongList(const v1::StoredAsset& stored) {
  v1::StoredAsset rest;
  CopyWithout(stored, rest, v1::StoredAsset::kSpecFieldNumber);
  if (stored.has_spec()) CopyWithoutLongList(stored.spec(), *rest.mutable_spec());
  return rest;
}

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
  DisownItems(from, LongListSize(from));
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

ListExcerpt::~ListExcerpt() { DisownItems(spec_, LongListSize(spec_)); }

}  // namespace curvecast
