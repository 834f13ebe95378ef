#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/table/table_rows.h"
#include "curvecast/core/result.h"

namespace curvecast {

// A table of numbers as people save it: the header and the data, found among titles, comments and
// blank rows. It refers to the text that it was read from. Every error and note starts "line N".
class Table {
 public:
  struct Options {
    // Whether `names` are a header of the caller's kind. Such a header is found even in a comment.
    std::function<bool(const std::vector<std::string>& names)> is_header;
    // Whether the user has said what the columns are, so that the header need not fit them.
    bool by_position = false;
  };

  // Reads decoded text. Fails if it has no data, or has a row whose cells may have shifted.
  [[nodiscard]] static Result<Table> Read(std::string_view text, const Options& options);

  // The names of the columns. Empty if there is no header.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] int header_line() const { return header_line_; }
  // One or more rows of data, each with at least width() cells.
  [[nodiscard]] const std::vector<TableRow>& rows() const { return rows_; }
  [[nodiscard]] size_t width() const { return width_; }
  // What was skipped or assumed.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  // For messages: `column 2 ("y_m")`, counted from 1.
  [[nodiscard]] std::string ColumnLabel(size_t column) const;

  // The finite number in a cell. Whether "1,250" is above a thousand is settled by the other
  // numbers in its column, or else in the table, and is an error where they leave it open.
  [[nodiscard]] Result<double> Number(const TableRow& row, size_t column) const;

  // The same for a cell that may end in a unit, which is left out.
  [[nodiscard]] Result<double> NumberBeforeUnit(const TableRow& row, size_t column) const;

  // The unit in which every filled cell of a column ends, such as "km/h", or else nothing.
  [[nodiscard]] std::string_view UnitOfCells(size_t column) const;

 private:
  // Which decimal marks some numbers prove to be in use.
  struct Marks {
    bool point = false;
    bool comma = false;
  };

  Table() = default;
  size_t FindHeader(const std::vector<TableRow>& rows, size_t first_data, const Options& options);
  void NoteSkipped(const std::vector<TableRow>& rows, size_t end);
  Result<> SquareRows(bool by_position);
  [[nodiscard]] Result<> CheckForSplitDecimals() const;
  void FindMarks();
  [[nodiscard]] Result<double> NumberIn(std::string_view cell, int line, size_t column) const;

  char separator_ = ',';
  std::vector<std::string> header_;
  int header_line_ = 0;
  std::vector<TableRow> rows_;
  size_t width_ = 0;
  std::vector<Marks> marks_;
  std::vector<std::string> notes_;
};

}  // namespace curvecast
