#pragma once

// An asset's long list is its points, keys or frames. These handle it a part at a time.

#include "curvecast/core/internal/stages.h"
#include "curvecast/v1/commit.pb.h"

namespace curvecast {

// A list of up to so many items is not worth dividing.
inline constexpr int kShortList = 256;

// If the kind of `spec` has a long list, calls `use(list_of, list_in)`. They give that list in any
// asset: the first to read, and the second to write to.
template <typename Use>
void ForLongList(const v1::Asset& spec, const Use& use) {
  if (spec.has_spline()) {
    use(
        [](const v1::Asset& of) -> auto& { return of.spline().points(); },
        [](v1::Asset & in) -> auto& { return *in.mutable_spline()->mutable_points(); });
  } else if (spec.has_track()) {
    use(
        [](const v1::Asset& of) -> auto& { return of.track().keys(); },
        [](v1::Asset & in) -> auto& { return *in.mutable_track()->mutable_keys(); });
  } else if (spec.has_frame_track()) {
    use(
        [](const v1::Asset& of) -> auto& { return of.frame_track().frames(); },
        [](v1::Asset & in) -> auto& { return *in.mutable_frame_track()->mutable_frames(); });
  }
}

// 0 for a kind that has none.
[[nodiscard]] int LongListSize(const v1::Asset& spec);

// Moves the items to the end of the list of `to`, which becomes of the same kind, without copying.
void MoveLongList(v1::Asset& from, v1::Asset& to);

// Frees the last `count` items.
void ShortenLongList(v1::Asset& spec, int count);

// Copies all the rest into `to`, which must be empty.
void CopyWithoutLongList(const v1::Asset& from, v1::Asset& to);
[[nodiscard]] v1::StoredAsset WithoutLongList(const v1::StoredAsset& stored);

// Adds `items` of `from` to the list of `to` without copying. They still belong to `from`, so `to`
// must disown them before it frees its list.
void ShareItems(const v1::Asset& from, internal::IndexRange items, v1::Asset& to);
// Takes the last `count` items out of the list without freeing them.
void DisownItems(v1::Asset& spec, int count);

// An asset with nothing but some items of another's list. It borrows them, so that one must outlive
// it.
class ListExcerpt {
 public:
  ListExcerpt(const v1::Asset& whole, internal::IndexRange items);
  ListExcerpt(const ListExcerpt&) = delete;
  ~ListExcerpt();

  [[nodiscard]] const v1::Asset& spec() const { return spec_; }

 private:
  v1::Asset spec_;
};

}  // namespace curvecast
