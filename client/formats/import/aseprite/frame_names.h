#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/formats/import/aseprite/sheet_names.h"

namespace curvecast {

// "hero (body) 12.aseprite" is "hero (body)" and 12.
struct NumberedName {
  std::string title;
  std::optional<int> number;
};

[[nodiscard]] NumberedName SplitFrameName(std::string name);

// "hero (body) #walk 3.aseprite" is the frame 3 of "walk" in "hero (body)".
struct TaggedName {
  // Empty if the name holds none.
  std::string tag;
  // Whether a # is before it, as in Aseprite's own names.
  bool is_marked = false;
  NumberedName rest;
};

// A frame belongs to the longest tag that its name holds, and to a marked one before any other.
[[nodiscard]] TaggedName FindTagIn(const std::string& name, const std::vector<TagRange>& tags);

}  // namespace curvecast
