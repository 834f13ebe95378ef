#include "curvecast/client/formats/table/table.h"

#include <algorithm>
#include <map>

#include "curvecast/client/formats/table/table_number.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t kNone = std::string_view::npos;
// How far into the data a header is looked for, in case that "data" was details of the export.
constexpr size_t kMostDetailRows = 60;
constexpr size_t kMostColumns = 4096;

bool IsNumber(const std::string& cell) { return ParseTableNumber(cell).IsNumber(); }

// Also true of a number gone wrong, such as "12 m" or "(3.5)", whose row must be refused and not
// skipped as a title.
bool StartsAsNumber(const std::string& cell) {
  const size_t first = cell.find_first_not_of("+-.([$ ");
  return (first != kNone && IsDigit(cell[first])) || IsNumber(cell);
}

size_t CountNumbers(const Cells& cells) {
  return std::count_if(cells.begin(), cells.end(), StartsAsNumber);
}

// Whether a row holds no number. "1/m" is a unit.
bool IsCaption(const Cells& cells) {
  return std::none_of(cells.begin(), cells.end(), [](const std::string& cell) {
    return StartsAsNumber(cell) && cell.find("1/") == kNone;
  });
}

// Whether a row at the foot of a table is labelled as a figure about the others.
bool IsSummary(const TableRow& row) {
  constexpr std::string_view kLabels[] = {"total", "totals",  "grand total", "subtotal", "sum",
                                          "summe", "average", "avg",         "mean"};
  const auto label = std::find_if(row.cells.begin(), row.cells.end(),
                                  [](const std::string& cell) { return !cell.empty(); });
  const std::string word = Lower(label->substr(0, label->find(':')));
  return std::find(std::begin(kLabels), std::end(kLabels), word) != std::end(kLabels);
}

// The number of cells up to the last that is not empty.
size_t FilledWidth(const Cells& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

// The most common width among rows of numbers, or 0 if there are none.
size_t UsualWidth(const std::vector<TableRow>& rows) {
  std::map<size_t, size_t> counts;
  for (const TableRow& row : rows) {
    if (!row.is_comment && CountNumbers(row.cells) >= 2) ++counts[FilledWidth(row.cells)];
  }
  std::pair<size_t, size_t> usual;
  for (const auto& count : counts) {
    if (count.second >= usual.second) usual = count;
  }
  return usual.first;
}

// The first row that is data by its looks, or rows.size().
size_t FindData(const std::vector<TableRow>& rows, size_t width) {
  size_t first = 0;
  const auto is_data = [&](const TableRow& row) {
    // A title may hold numbers too, but it is mostly words and does not fit the columns.
    const size_t numbers = CountNumbers(row.cells);
    const size_t filled = FilledWidth(row.cells);
    return !row.is_comment && numbers >= 2 && (filled == width || 2 * numbers > filled);
  };
  while (first < rows.size() && !is_data(rows[first])) ++first;
  // A row just above that has the same shape and a number is data with a bad cell.
  while (first > 0 && first < rows.size()) {
    const TableRow& above = rows[first - 1];
    if (above.is_comment || above.line + 1 != rows[first].line) break;
    if (above.cells.size() != rows[first].cells.size()) break;
    if (std::none_of(above.cells.begin(), above.cells.end(), IsNumber)) break;
    --first;
  }
  return first;
}

// The names in `row`, were it a header with the given separator.
Cells NamesIn(const TableRow& row, char separator, char table_separator) {
  Cells cells = separator == table_separator ? row.cells : SplitLine(row.text, separator);
  if (cells.empty()) return cells;
  if (row.is_comment) {
    std::string_view first = cells[0];
    first.remove_prefix(std::min(first.find_first_not_of("#%/ "), first.size()));
    // As in "# columns: x, y".
    const size_t colon = first.rfind(':', first.find_first_of("(["));
    if (colon != kNone) first.remove_prefix(colon + 1);
    cells[0] = std::string(Trim(first));
  }
  cells.resize(FilledWidth(cells));
  if (separator != ' ') return cells;

  // Blanks also come before a unit, and after a label.
  Cells names;
  for (std::string& cell : cells) {
    if (!names.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      names.back() += ' ' + cell;
    } else if (row.is_comment && cell.ends_with(':')) {
      names.clear();
    } else if (!cell.empty()) {
      names.push_back(std::move(cell));
    }
  }
  return names;
}

bool IsSentence(const Cells& words) {
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return word == "and" || word == "are" || word == "is" || word == "of" || word == "then";
  });
}

// The header of the caller's kind in `row`, or no names.
Cells KnownHeader(const TableRow& row, char table_separator, size_t width,
                  const Table::Options& options) {
  for (const char separator : table_separator + std::string(kSeparators)) {
    Cells names = NamesIn(row, separator, table_separator);
    if (names.size() > kMostColumns) break;
    // A bare "#" is the name of a column of row numbers, unless that makes one name too many.
    if (row.is_comment && names.size() == width + 1 && names[0].empty()) names.erase(names.begin());
    // A sentence may mention x and y, so one that is split on a guess must fit the data.
    const bool is_guess = separator != table_separator || (separator == ' ' && row.is_comment);
    if (is_guess && (names.size() > width || IsSentence(names))) continue;
    if (options.is_header(names)) return names;
  }
  return {};
}

// Whether `names`, which the caller does not know, are a header all the same.
bool LooksLikeHeader(const Cells& names, const TableRow& row, char separator, size_t width) {
  if (!row.is_comment) return names.size() == width || (separator != ' ' && names.size() > width);
  const auto is_word = [](const std::string& name) {
    return !StartsAsNumber(name) && name.substr(0, name.find(" (")).find(' ') == kNone;
  };
  return separator != ' ' && width > 2 && names.size() == width &&
         std::all_of(names.begin(), names.end(), is_word);
}

}  // namespace

Result<Table> Table::Read(std::string_view text, const Options& options) {
  Result<TableRows> split = SplitRows(text);
  if (!split) return Forward(split);
  std::vector<TableRow>& rows = split->rows;
  Table table;
  table.separator_ = split->separator;
  table.width_ = UsualWidth(rows);

  const size_t start = table.FindHeader(rows, FindData(rows, table.width_), options);
  table.NoteSkipped(rows, start);
  const int last_line = rows.empty() ? 1 : rows.back().line;
  for (size_t i = start; i < rows.size(); ++i) {
    if (!rows[i].is_comment) table.rows_.push_back(std::move(rows[i]));
  }
  for (; !table.rows_.empty() && IsSummary(table.rows_.back()); table.rows_.pop_back()) {
    const TableRow& row = table.rows_.back();
    table.notes_.push_back(
        fmt::format("line {}: skipped the summary {}", row.line, Quoted(row.text)));
  }
  if (table.rows_.empty()) {
    return InvalidArgument(
        "line {}: the file ends with no row of two or more numbers, parted by commas, semicolons, "
        "tabs or spaces",
        last_line);
  }
  if (auto squared = table.SquareRows(options.by_position); !squared) return Forward(squared);
  if (auto whole = table.CheckForSplitDecimals(); !whole) return Forward(whole);
  table.FindMarks();
  return table;
}

// Returns the row at which the data starts.
size_t Table::FindHeader(const std::vector<TableRow>& rows, size_t first_data,
                         const Options& options) {
  size_t found = kNone;
  size_t detail_rows = 0;
  for (size_t i = 0; i < std::min(rows.size(), first_data + kMostDetailRows); ++i) {
    const TableRow& row = rows[i];
    // Below numbers, a header is believed only if those were not rows of a table themselves.
    if (i >= first_data && (found != kNone || detail_rows > 1)) break;
    if (i >= first_data && !row.is_comment && IsNumber(row.cells[0])) ++detail_rows;
    if (i >= first_data && row.is_comment) continue;
    // A comment below a header explains it, and does not replace it.
    if (row.is_comment && found != kNone && !rows[found].is_comment) continue;
    if (Cells names = KnownHeader(row, separator_, width_, options); !names.empty()) {
      header_ = std::move(names);
      found = i;
    }
  }
  if (found != kNone) {
    header_line_ = rows[found].line;
    // Units, or a rule, may come between the header and the data.
    size_t start = found + 1;
    const size_t end = found < first_data ? first_data : rows.size();
    while (start < end && (rows[start].is_comment || IsCaption(rows[start].cells))) ++start;
    return start;
  }
  for (size_t i = first_data; i-- > 0 && first_data < rows.size();) {
    if (rows[i].is_comment && i + 1 != first_data) continue;
    Cells names = NamesIn(rows[i], separator_, separator_);
    if (!LooksLikeHeader(names, rows[i], separator_, width_)) continue;
    header_ = std::move(names);
    header_line_ = rows[i].line;
    break;
  }
  return first_data;
}

void Table::NoteSkipped(const std::vector<TableRow>& rows, size_t end) {
  const TableRow* first = nullptr;
  size_t count = 0;
  for (size_t i = 0; i < end; ++i) {
    if (rows[i].is_comment || rows[i].line == header_line_) continue;
    if (count++ == 0) first = &rows[i];
  }
  if (first == nullptr) return;
  notes_.push_back(fmt::format("line {}: skipped {}{} above the data", first->line,
                               Quoted(first->text),
                               count > 1 ? fmt::format(" and {} more", count - 1) : ""));
}

// A cell too many or too few moves the rest of its row into the wrong columns.
Result<> Table::SquareRows(bool by_position) {
  const size_t usual = width_;
  const bool by_header = !header_.empty() && !by_position;
  const auto is_usual = [&](const TableRow& row) { return FilledWidth(row.cells) == usual; };
  const auto usual_row = std::find_if(rows_.begin(), rows_.end(), is_usual);
  const Cells model = (usual_row == rows_.end() ? rows_[0] : *usual_row).cells;
  // Where a separator ends every row, it makes no column.
  size_t widest = 1;
  for (const TableRow& row : rows_) {
    if (row.cells.size() == model.size()) widest = std::max(widest, FilledWidth(row.cells));
  }
  width_ = by_header ? header_.size() : std::max(widest, header_.size());
  if (width_ > kMostColumns) {
    return InvalidArgument("line {}: {} columns are too many; put each record on its own line",
                           rows_[0].line, width_);
  }
  if (by_header && model.size() < width_) {
    notes_.push_back(fmt::format("line {}: the header names {} columns, but rows have the first {}",
                                 header_line_, width_, model.size()));
  }
  // Rows may stop short of the words at the end of the others, but not of their numbers.
  size_t needed = model.size();
  while (needed > 0 && !IsNumber(model[needed - 1])) --needed;
  for (TableRow& row : rows_) {
    const size_t size = row.cells.size();
    const auto extra = row.cells.begin() + static_cast<ptrdiff_t>(std::min(size, width_));
    if (std::any_of(extra, row.cells.end(), IsNumber)) {
      return InvalidArgument(
          "line {}: {} cells, but {} {}; {}{}", row.line, FilledWidth(row.cells),
          by_header ? "the header names" : "most rows have", width_,
          separator_ == ','
              ? "if a number has a comma in it, save the file with semicolons; if not, "
              : "",
          by_header ? "name every column, or use --columns" : "give every row the same columns");
    }
    if (size < std::min(needed, width_)) {
      return InvalidArgument(
          "line {}: {} has {} of the {} cells that most rows have; complete the row, or start it "
          "with # to skip it",
          row.line, Quoted(row.text), size, needed);
    }
    if (size < width_) row.cells.resize(width_);
  }
  return {};
}

// With no header to count against, "1,05,2,5" would pass for four whole numbers.
Result<> Table::CheckForSplitDecimals() const {
  if (separator_ != ',' || !header_.empty() || width_ % 2 != 0 || width_ < 4) return {};
  const TableRow* suspect = nullptr;
  for (const TableRow& row : rows_) {
    if (row.text.find_first_not_of("0123456789-, ") != kNone) return {};
    for (size_t i = 1; i < width_; i += 2) {
      const std::string& fraction = row.cells[i];
      if (fraction.starts_with('-')) return {};
      const bool odd = row.cells[i - 1] == "-0" || (fraction.size() > 1 && fraction[0] == '0');
      if (odd && suspect == nullptr) suspect = &row;
    }
  }
  if (suspect == nullptr) return {};
  return InvalidArgument(
      "line {}: {} seems to have commas both in and between its numbers; save the file with "
      "semicolons, or add a header",
      suspect->line, Quoted(suspect->text));
}

void Table::FindMarks() {
  marks_.resize(width_);
  Marks all;
  const TableRow* doubtful = nullptr;
  for (const TableRow& row : rows_) {
    for (size_t column = 0; column < width_; ++column) {
      const TableNumber number = ParseTableNumber(SplitUnit(row.cells[column]).number);
      if (number.with_point && !number.with_comma) all.point = marks_[column].point = true;
      if (number.with_comma && !number.with_point) all.comma = marks_[column].comma = true;
      if (doubtful == nullptr && number.with_point != number.with_comma) doubtful = &row;
    }
  }
  for (Marks& marks : marks_) {
    if (!marks.point && !marks.comma) marks = all;
  }
  if (!all.point && !all.comma && doubtful != nullptr && separator_ == ';') {
    notes_.push_back(fmt::format("line {}: read the marks in {} as decimal marks, not thousands",
                                 doubtful->line, Quoted(doubtful->text)));
  }
}

std::string Table::ColumnLabel(size_t column) const {
  if (column >= header_.size() || header_[column].empty()) {
    return fmt::format("column {}", column + 1);
  }
  return fmt::format("column {} ({})", column + 1, Quoted(header_[column]));
}

Result<double> Table::Number(const TableRow& row, size_t column) const {
  return NumberIn(row.cells[column], row.line, column);
}

Result<double> Table::NumberBeforeUnit(const TableRow& row, size_t column) const {
  return NumberIn(SplitUnit(row.cells[column]).number, row.line, column);
}

std::string_view Table::UnitOfCells(size_t column) const {
  std::string_view unit;
  for (const TableRow& row : rows_) {
    if (row.cells[column].empty()) continue;
    const std::string_view own = SplitUnit(row.cells[column]).unit;
    if (own.empty() || (!unit.empty() && own != unit)) return {};
    unit = own;
  }
  return unit;
}

Result<double> Table::NumberIn(std::string_view cell, int line, size_t column) const {
  const TableNumber number = ParseTableNumber(cell);
  if (!number.IsNumber()) {
    return InvalidArgument(
        "line {}: {}: expected a finite number such as -12.5, got {}; correct it, or start the "
        "row with # to skip it",
        line, ColumnLabel(column), cell.empty() ? "an empty cell" : Quoted(cell));
  }
  if (!number.with_point) return *number.with_comma;
  if (!number.with_comma || number.with_point == number.with_comma) return *number.with_point;

  const Marks marks = marks_[column];
  if (marks.point != marks.comma) return marks.point ? *number.with_point : *number.with_comma;
  if (!marks.point && cell.find(',') == kNone) return *number.with_point;
  // Semicolons are what a spreadsheet uses where the comma is its decimal mark.
  if (!marks.point && separator_ == ';') return *number.with_comma;
  return InvalidArgument(
      "line {}: {}: {} could be {} or {}; write the numbers with decimal points and no thousands "
      "separators",
      line, ColumnLabel(column), Quoted(cell), *number.with_point, *number.with_comma);
}

}  // namespace curvecast
