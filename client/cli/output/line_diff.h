#pragma once

#include <string>
#include <string_view>

namespace curvecast::cli {

// The hunks of a unified diff between two texts whose lines all end in a line break, with three
// lines of context. It is the shortest there is, unless that has thousands of changed lines: then
// everything from the first difference to the last is replaced.
[[nodiscard]] std::string LineDiff(std::string_view before, std::string_view after);

}  // namespace curvecast::cli
