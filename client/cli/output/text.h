#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "curvecast/client/formats/text/text.h"

namespace curvecast::cli {

// The parts of `text` between separators, empty ones too. They point into `text`.
[[nodiscard]] std::vector<std::string_view> Split(std::string_view text, char separator);

// Appends `number` for people to read: rounded to six decimals, without zeros at the end.
void AppendReadable(double number, std::string& text);

// The same, but a number that would lose most of its digits is written with an exponent.
[[nodiscard]] std::string Readable(double number);

// As in "250 ms ahead". Empty for a phase of less than a microsecond.
[[nodiscard]] std::string OffTimetable(double phase_ms);

// As in "1 asset" and "2 assets".
[[nodiscard]] std::string Counted(size_t count, std::string_view noun);

// One line for each row, with the cells left-aligned in columns. Control characters are escaped.
using Row = std::vector<std::string>;
[[nodiscard]] std::string Table(std::vector<Row> rows);

}  // namespace curvecast::cli
