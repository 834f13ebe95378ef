#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// What may part the cells of a row, the likeliest first. A space stands for any run of blanks.
inline constexpr std::string_view kSeparators = "\t;|, ";

struct TableRow {
  int line = 0;
  // The first line of the row as written, which refers to the text that was split.
  std::string_view text;
  // Unquoted and trimmed.
  std::vector<std::string> cells;
  // Whether it starts with #, % or //.
  bool is_comment = false;
};

struct TableRows {
  char separator = ',';
  // Those that have something in a cell.
  std::vector<TableRow> rows;
};

// Splits decoded text by the separator that a "sep=" line names, or else by the one that uncovers
// the most digits of numbers. Quotes are as in RFC 4180. Fails on one that is never closed.
[[nodiscard]] Result<TableRows> SplitRows(std::string_view text);

// The cells of one line.
[[nodiscard]] std::vector<std::string> SplitLine(std::string_view line, char separator);

}  // namespace curvecast
