#pragma once

#include <string>
#include <string_view>

namespace curvecast::cli {

// The hunks of a unified diff between two texts whose lines all end in a line break, with three
// lines of context.
[[nodiscard]] std::string LineDiff(std::string_view before, std::string_view after);

}  // namespace curvecast::cli
