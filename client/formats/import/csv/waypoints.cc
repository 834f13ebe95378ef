#include "curvecast/client/formats/import/csv/waypoints.h"

#include <algorithm>
#include <cmath>

#include "curvecast/client/formats/import/csv/waypoint_columns.h"
#include "curvecast/client/formats/import/csv/waypoint_extras.h"
#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/table/table.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using enum WaypointColumns::Role;
using Notes = std::vector<std::string>;

bool IsUsed(const WaypointColumns& columns, size_t column) {
  return std::find(columns.of.begin(), columns.of.end(), column) != columns.of.end();
}

size_t CountEmpty(const Table& table, size_t column) {
  return std::count_if(table.rows().begin(), table.rows().end(),
                       [&](const TableRow& row) { return row.cells[column].empty(); });
}

bool CountsRows(const Table& table, size_t column) {
  const std::vector<TableRow>& rows = table.rows();
  const size_t first = rows[0].cells[column] == "1" ? 1 : 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].cells[column] != std::to_string(first + i)) return false;
  }
  return true;
}

bool IsSkipWord(const std::string& name) {
  return Trim(name).empty() || IsIn(" _ - skip ", Lower(Trim(name)));
}

Result<WaypointColumns> GivenColumns(const Table& table, const std::vector<std::string>& names) {
  Result<WaypointColumns> columns = MatchColumns(names);
  if (!columns) return Forward(columns, "--columns");
  for (size_t i = 0; i < names.size(); ++i) {
    if (IsSkipWord(names[i])) continue;
    if (i >= table.width()) {
      return InvalidArgument("line {}: --columns makes column {} {}, but the table has only {}",
                             table.rows()[0].line, i + 1, Quoted(names[i]), table.width());
    }
  }
  return columns;
}

Result<WaypointColumns> ChooseColumns(const Table& table, const ImportOptions& options,
                                      Notes& notes) {
  if (!options.columns.empty()) return GivenColumns(table, options.columns);
  if (table.header().empty()) {
    notes.emplace_back(
        "no header, so the first two columns are taken as x and y; --columns names others, as in "
        "--columns=_,x,y,z");
    if (table.width() > 2 && CountsRows(table, 0)) {
      notes.emplace_back("column 1 looks like row numbers; if it is, use --columns=_,x,y");
    }
    return GivenColumns(table, {"x", "y"});
  }
  Result<WaypointColumns> columns = MatchColumns(table.header());
  if (columns) return columns;
  const std::string header = Join(table.header(), ", ");
  return InvalidArgument(
      "line {}: in the header {}, {}; to name the columns by position, use --columns=x,y with _ "
      "for each one to skip",
      table.header_line(), Quoted(header), columns.error().message);
}

// Drops the optional columns that hold nothing, and says what is not read as it stands.
void ReviewColumns(const Table& table, WaypointColumns& columns, Notes& notes) {
  for (const auto role : {kZ, kWidthLeft, kWidthRight, kWidth}) {
    std::optional<size_t>& column = columns.of[role];
    if (!column) continue;
    const size_t empty = CountEmpty(table, *column);
    if (empty == 0) continue;
    notes.push_back(fmt::format("{} is empty in {} of {} rows", table.ColumnLabel(*column), empty,
                                table.rows().size()));
    if (empty == table.rows().size()) column.reset();
  }
  if (columns.of[kWidth]) {
    notes.push_back(fmt::format("{} is taken as the full width, half to each side",
                                table.ColumnLabel(*columns.of[kWidth])));
  }
}

// The columns that say more about the points than their geometry. Notes the others.
std::vector<size_t> ExtraColumns(const Table& table, const WaypointColumns& columns,
                                 const std::vector<std::string>& names, Notes& notes) {
  std::vector<size_t> extras;
  std::vector<std::string> ignored;
  for (size_t column = 0; column < table.width(); ++column) {
    if (IsUsed(columns, column) || CountEmpty(table, column) == table.rows().size()) continue;
    const std::string name = column < names.size() ? Lower(names[column]) : "";
    const bool numbers_rows =
        IsIn(" # id i n no nr row index idx seq point ", name) && CountsRows(table, column);
    if (IsSkipWord(name) || numbers_rows) {
      ignored.push_back(table.ColumnLabel(column));
    } else {
      extras.push_back(column);
    }
  }
  if (!ignored.empty()) notes.push_back("ignored " + Join(ignored, ", "));
  return extras;
}

// A column such as `path_id` that stays the same for some rows and then changes marks several
// paths, which one spline would join up.
Result<> CheckOnePath(const Table& table) {
  const auto& rows = table.rows();
  for (size_t column = 0; column < table.header().size() && rows.size() > 2; ++column) {
    std::vector<std::string> words = WordsOf(table.header()[column]);
    std::erase_if(words, [](const std::string& word) { return IsIn(" id name no index ", word); });
    if (words.size() != 1 || !IsIn(" path route spline curve stroke shape ", words[0])) continue;
    const auto differs = [&](const TableRow& row) {
      return !row.cells[column].empty() && row.cells[column] != rows[0].cells[column];
    };
    const auto other = std::find_if(rows.begin(), rows.end(), differs);
    if (other == rows.end() || other == rows.begin() + 1) continue;
    return InvalidArgument(
        "line {}: {}: {} seems to start another path; give each its own file, or skip this column "
        "with _ in --columns",
        other->line, table.ColumnLabel(column), Quoted(other->cells[column]));
  }
  return {};
}

Result<> ReadPoint(const Table& table, const TableRow& row, const WaypointColumns& columns,
                   v1::SplinePoint& point) {
  for (const auto role : {kX, kY, kZ, kWidthLeft, kWidthRight, kWidth}) {
    const std::optional<size_t> column = columns.of[role];
    if (!column || (role > kZ && row.cells[*column].empty())) continue;
    if (row.cells[*column].ends_with('%')) {
      return InvalidArgument("line {}: {}: must be a length, and not a share of one, got {}",
                             row.line, table.ColumnLabel(*column), Quoted(row.cells[*column]));
    }
    const Result<double> number = table.Number(row, *column);
    if (!number) return Forward(number);
    if (role <= kZ) {
      point.add_position(*number);
      continue;
    }
    if (*number < 0) {
      return InvalidArgument("line {}: {}: a width must be 0 or more, got {}", row.line,
                             table.ColumnLabel(*column), *number);
    }
    const double width = role == kWidth ? *number / 2 : *number;
    if (role != kWidthRight) point.set_width_left(width);
    if (role != kWidthLeft) point.set_width_right(width);
  }
  return {};
}

// A computed loop ends a rounding error away from its start, as sin(2 pi) is from 0.
bool EndsAtStart(const v1::Spline& spline) {
  const auto gap_from_start = [&](const v1::SplinePoint& point) {
    double gap = 0;
    for (int axis = 0; axis < point.position_size(); ++axis) {
      gap = std::max(gap, std::abs(point.position(axis) - spline.points(0).position(axis)));
    }
    return gap;
  };
  double extent = 0;
  for (const v1::SplinePoint& point : spline.points()) {
    extent = std::max(extent, gap_from_start(point));
  }
  return spline.points_size() > 2 && gap_from_start(*spline.points().rbegin()) <= 1e-9 * extent;
}

}  // namespace

Result<Imported> ReadWaypoints(std::string_view text, const ImportOptions& options) {
  const Result<Table> table = Table::Read(text, {NamesCoordinates, !options.columns.empty()});
  if (!table) return Forward(table);
  Imported imported{.notes = table->notes(), .lines = {table->rows()[0].line}};
  Result<WaypointColumns> columns = ChooseColumns(*table, options, imported.notes);
  if (!columns) return Forward(columns);
  if (options.columns.empty()) {
    if (auto one = CheckOnePath(*table); !one) return Forward(one);
  }
  ReviewColumns(*table, *columns, imported.notes);

  v1::Spline& spline = *imported.assets.emplace_back().mutable_spline();
  spline.set_closed(options.closed);
  for (const TableRow& row : table->rows()) {
    const Result<> read = ReadPoint(*table, row, *columns, *spline.add_points());
    if (read) continue;
    if (!table->header().empty() || !options.columns.empty()) return Forward(read);
    return InvalidArgument("{} (with no header, columns 1 and 2 are x and y: see --columns)",
                           read.error().message);
  }

  const int last_line = table->rows().back().line;
  if (spline.points_size() < 2) {
    return InvalidArgument("line {}: a spline needs 2 or more points, got 1", last_line);
  }
  const std::vector<std::string>& names =
      options.columns.empty() ? table->header() : options.columns;
  const std::vector<size_t> extras = ExtraColumns(*table, *columns, names, imported.notes);
  ReadWaypointExtras(*table, names, extras, imported.assets[0], imported.notes);
  if (EndsAtStart(spline)) {
    if (options.closed) DropRepeatedPoint(spline);
    imported.notes.push_back(
        fmt::format("line {}: the last point repeats the first{}", last_line,
                    options.closed ? ", and was dropped" : "; use --closed if this is a loop"));
  }
  return imported;
}

}  // namespace curvecast
