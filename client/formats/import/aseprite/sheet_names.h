#pragma once

#include <string>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// A tag of a sprite sheet. `from` and `to` count the frames of its own sprite from 0, and are both
// included. They are positions in the sheet only if the sheet is one whole sprite.
struct TagRange {
  std::string name;
  int from = 0;
  int to = 0;

  [[nodiscard]] int size() const { return to - from + 1; }
};

// Some frames of a sheet that play as one animation.
struct SheetClip {
  std::string name;
  // Which tag it comes from, if there are tags.
  size_t tag = 0;
  // One for each frame of the tag.
  std::vector<int> positions;
  // The same for clips of one sprite or layer, which may lie inside each other.
  std::string sprite;
};

// What suggests that the frames so named are not one whole sprite, or nothing.
[[nodiscard]] std::string DoubtAboutSheet(const std::vector<std::string>& frame_names,
                                          const std::vector<TagRange>& tags);

// Whether the names have one title and rising numbers.
[[nodiscard]] bool IsOneSprite(const std::vector<std::string>& frame_names);

// Finds each tag's frames by the tag, sprite or layer in their names. With no tags, each sprite is
// a clip. Fails if the names do not tell.
[[nodiscard]] Result<std::vector<SheetClip>> ClipsByName(
    const std::vector<std::string>& frame_names, const std::vector<TagRange>& tags,
    std::vector<std::string>& notes);

}  // namespace curvecast
