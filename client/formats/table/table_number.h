#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace curvecast {

// A number as people and spreadsheets write it: with a decimal point or comma, its thousands
// grouped or not, and a typographic minus sign or a plain one. "50%" is 0.5.
struct TableNumber {
  // Its value where the decimal mark is a point, and where it is a comma. "1.5" has only the first,
  // "1,5" only the second, "15" the same for both, and "1,500" two different ones.
  std::optional<double> with_point;
  std::optional<double> with_comma;

  [[nodiscard]] bool IsNumber() const { return with_point || with_comma; }
};

[[nodiscard]] TableNumber ParseTableNumber(std::string_view cell);

// A cell such as "12.5 m/s" or "90°". With no unit, all of it is `number`.
struct NumberAndUnit {
  std::string_view number;
  std::string_view unit;
};

[[nodiscard]] NumberAndUnit SplitUnit(std::string_view cell);

// A reading such as "1:02.5", "-1:02:03" or the timecode "0:01:02:12".
struct ClockReading {
  bool is_negative = false;
  // Two to four, of which only the last may have a fraction.
  std::vector<double> parts;
};

[[nodiscard]] std::optional<ClockReading> ParseClockReading(std::string_view cell);

}  // namespace curvecast
