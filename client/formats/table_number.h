#pragma once

#include <optional>
#include <string_view>

namespace curvecast {

// A number as people and spreadsheets write it: with a decimal point or comma, its thousands
// grouped or not, and a typographic minus sign or a plain one.
struct TableNumber {
  // Its value where the decimal mark is a point, and where it is a comma. "1.5" has only the first,
  // "1,5" only the second, "15" the same for both, and "1,500" two different ones.
  std::optional<double> with_point;
  std::optional<double> with_comma;

  [[nodiscard]] bool IsNumber() const { return with_point || with_comma; }
};

[[nodiscard]] TableNumber ParseTableNumber(std::string_view cell);

}  // namespace curvecast
