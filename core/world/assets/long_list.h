#pragma once

// An asset's long list is its points, keys or frames. These handle it a part at a time.

#include "curvecast/core/internal/stages.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// A list of up to so many items is not worth dividing.
inline constexpr int kShortList = 256;

// 0 for a kind that has none.
[[nodiscard]] int LongListSize(const v1::Asset& spec);

// Moves the items to the end of the list of `to`, which becomes of the same kind, without copying.
void MoveLongList(v1::Asset& from, v1::Asset& to);

// Frees the last `count` items.
void ShortenLongList(v1::Asset& spec, int count);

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
