#include "curvecast/client/formats/table/table_rows.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "curvecast/client/formats/table/table_number.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr size_t kNoPosition = std::string_view::npos;

bool IsComment(std::string_view line) {
  line = Trim(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  // A spreadsheet's error in the first column is a bad cell, and must not hide its row.
  for (const char* error : {"#N/A", "#NV", "#DIV/0!", "#NAME?", "#NULL!", "#ERROR!", "#VALUE!",
                            "#REF!", "#NUM!", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!"}) {
    if (line.starts_with(error)) return false;
  }
  // So is a number too wide for its column, which is saved as a run of #.
  const size_t hashes = line.find_first_not_of('#');
  if (hashes != kNoPosition && hashes >= 3 && line.find_first_of(",;\t") == hashes &&
      std::any_of(line.begin(), line.end(), IsDigit)) {
    return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

// Takes a cell's quoted part from `rest`, which starts at its quote. Nothing if it never closes.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  std::string cell;
  for (size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == '"' && !rest.substr(++at).starts_with('"')) {
      rest.remove_prefix(at);
      return cell;
    }
    cell += rest[at];
  }
  return std::nullopt;
}

// Takes a row and its line end from `rest`. Nothing if a quote is never closed.
std::optional<std::vector<std::string>> TakeRow(std::string_view& rest, char separator) {
  const auto is_blank = [&](char c) { return c == ' ' || (c == '\t' && separator != '\t'); };
  const auto ends_cell = [&](char c) {
    return c == '\n' || c == separator || (separator == ' ' && c == '\t');
  };
  std::vector<std::string> cells;
  while (true) {
    while (!rest.empty() && is_blank(rest[0])) rest.remove_prefix(1);
    std::string cell;
    if (rest.starts_with('"')) {
      std::optional<std::string> quoted = TakeQuoted(rest);
      if (!quoted) return std::nullopt;
      cell = std::move(*quoted);
    }
    const size_t size = std::find_if(rest.begin(), rest.end(), ends_cell) - rest.begin();
    cell += rest.substr(0, size);
    if (separator != ' ' || !cell.empty()) cells.emplace_back(Trim(cell));
    const bool is_last = size == rest.size() || rest[size] == '\n';
    rest.remove_prefix(std::min(size + 1, rest.size()));
    if (is_last) return cells;
  }
}

// `line` without a remark after its numbers, as in "3, 4  # the chicane".
std::string_view WithoutRemark(std::string_view line) {
  for (const char* start : {" # ", "\t# ", " // "}) {
    const std::string_view data = line.substr(0, line.find(start));
    if (data.size() < line.size() &&
        data.find_first_not_of("0123456789+-.eE,; \t") == kNoPosition) {
      return data;
    }
  }
  return line;
}

// A spreadsheet that has opened a file as one column saves each line as one quoted cell.
bool IsOneQuotedColumn(std::string_view text) {
  bool any = false;
  while (!text.empty()) {
    std::string_view line = Trim(TakeLine(text));
    if (line.empty() || IsComment(line)) continue;
    if (!line.starts_with('"') || !TakeQuoted(line) || !line.empty()) return false;
    any = true;
  }
  return any;
}

// `line` without the quotes around it, if it has them.
std::string_view Unwrap(std::string_view line) {
  line = Trim(line);
  const bool is_quoted = line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
  return is_quoted ? line.substr(1, line.size() - 2) : line;
}

struct Fit {
  // How many characters belong to numbers, in rows that have several.
  size_t digits = 0;
  size_t split_lines = 0;
  // The widths of the rows of numbers, and how many lines of any kind share the commonest of them.
  std::set<size_t> widths;
  size_t regular_lines = 0;
};

Fit FitOf(std::string_view text, char separator, bool wrapped) {
  constexpr int kSampleLines = 200;
  Fit fit;
  std::map<size_t, size_t> lines_of_width;
  for (int sampled = 0; sampled < kSampleLines && !text.empty();) {
    const std::string_view line = wrapped ? Unwrap(TakeLine(text)) : TakeLine(text);
    if (Trim(line).empty() || IsComment(line)) continue;
    ++sampled;
    const std::vector<std::string> cells = SplitLine(WithoutRemark(line), separator);
    // In "10, 5" the comma parts the cells. It is not the decimal mark of "10,".
    const auto has_loose_comma = [](const std::string& cell) {
      return cell.starts_with(',') || cell.ends_with(',');
    };
    if ((separator == ' ' || separator == '\t') &&
        std::any_of(cells.begin(), cells.end(), has_loose_comma)) {
      continue;
    }
    size_t numbers = 0;
    size_t digits = 0;
    for (const std::string& cell : cells) {
      if (!ParseTableNumber(cell).IsNumber() && !ParseClockReading(cell)) continue;
      ++numbers;
      digits += cell.size();
    }
    if (cells.size() > 1) ++fit.split_lines;
    ++lines_of_width[cells.size()];
    if (numbers < 2) continue;
    fit.digits += digits;
    fit.widths.insert(cells.size());
  }
  for (const size_t width : fit.widths) {
    fit.regular_lines = std::max(fit.regular_lines, lines_of_width[width]);
  }
  return fit;
}

char GuessSeparator(std::string_view text, bool wrapped) {
  char best = ',';
  Fit best_fit;
  for (const char separator : kSeparators) {
    const Fit fit = FitOf(text, separator, wrapped);
    // Blanks also part words and dates, so they lose to a separator that makes more lines agree.
    const bool is_blanks = separator == ' ';
    if (is_blanks && fit.regular_lines < best_fit.regular_lines) continue;
    const bool splits_more = !is_blanks && fit.split_lines > best_fit.split_lines;
    // Columns lined up with runs of tabs are ragged when every tab counts.
    const bool lined_up =
        is_blanks && best == '\t' && best_fit.widths.size() > 1 && fit.widths.size() == 1;
    if (fit.digits > best_fit.digits ||
        (fit.digits == best_fit.digits && (fit.digits == 0 ? splits_more : lined_up))) {
      best = separator;
      best_fit = fit;
    }
  }
  return best;
}

// The separator in Excel's first line "sep=;".
std::optional<char> DeclaredSeparator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || Lower(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line.substr(4).starts_with("\\t") ? '\t' : line[4];
}

}  // namespace

std::vector<std::string> SplitLine(std::string_view line, char separator) {
  std::string_view rest = line;
  return TakeRow(rest, separator).value_or(std::vector{std::string(Trim(line))});
}

Result<TableRows> SplitRows(std::string_view text) {
  int line = 1;
  const std::optional<char> declared = DeclaredSeparator(text.substr(0, text.find('\n')));
  if (declared) {
    TakeLine(text);
    ++line;
  }
  const bool wrapped = IsOneQuotedColumn(text);
  const bool declared_fits = declared && FitOf(text, *declared, wrapped).split_lines > 0;
  TableRows table{declared_fits ? *declared : GuessSeparator(text, wrapped)};
  while (!text.empty()) {
    const std::string_view before = text;
    TableRow row{line, TakeLine(text)};
    if (wrapped) row.text = Unwrap(row.text);
    row.is_comment = IsComment(row.text);
    if (wrapped || row.is_comment || row.text.find('"') == kNoPosition) {
      row.cells = SplitLine(WithoutRemark(row.text), table.separator);
    } else {
      // A quoted cell may run on over several lines.
      text = before;
      std::optional<std::vector<std::string>> cells = TakeRow(text, table.separator);
      if (!cells) return InvalidArgument("line {}: a quote is never closed", line);
      row.cells = std::move(*cells);
    }
    line += static_cast<int>(std::count(before.data(), text.data(), '\n'));
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    if (std::any_of(row.cells.begin(), row.cells.end(), is_filled)) {
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace curvecast
