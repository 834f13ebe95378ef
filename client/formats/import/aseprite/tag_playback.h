#pragma once

#include <span>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/v1/wrap.pb.h"

namespace curvecast {

// A tag as Aseprite plays it.
struct PlayedTag {
  int from = 0;
  int to = 0;
  bool is_reversed = false;
  bool is_ping_pong = false;
  // One-way passes, or 0 to play for ever.
  int passes = 0;

  // Whether it makes a difference to a tag that it lies in.
  [[nodiscard]] bool IsSpecial() const { return is_reversed || is_ping_pong || passes > 1; }
};

struct TagFramesInOrder {
  // Of the sprite.
  std::vector<int> frames;
  v1::Wrap::Mode wrap = v1::Wrap::CLAMP;
};

// The frames that `tag` shows. Those of `others` that lie inside it play their own direction and
// repeats, or one cycle if they have none. Takes its work from `budget`, and fails if that runs
// out.
[[nodiscard]] Result<TagFramesInOrder> PlayTag(const PlayedTag& tag,
                                               std::span<const PlayedTag> others, size_t& budget);

}  // namespace curvecast
