#include "curvecast/client/formats/import/csv/keyframe_csv.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "curvecast/client/formats/import/csv/keyframe_columns.h"
#include "curvecast/client/formats/import/csv/keyframe_times.h"
#include "curvecast/client/formats/import/csv/waypoint_columns.h"
#include "curvecast/client/formats/import/csv/waypoints.h"
#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/table/table.h"
#include "curvecast/client/formats/table/table_number.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kNoLengthWords =
    " rot rotate rotation orient orientation euler ang angle angular gyro deg degrees rad radians "
    "rx "
    "dir direction normal nx uv color colour ";

bool IsHeader(const Names& names) {
  const auto is_figure = [](const std::string& name) { return !name.empty() && IsDigit(name[0]); };
  if (NamesCoordinates(names)) return true;
  // A bare "ms" may be in a row of units, which must not displace the header above it.
  const std::optional<TimeColumn> time = FindTimeColumn(names);
  if (!time || names.size() < 2 || std::any_of(names.begin(), names.end(), is_figure)) return false;
  const Names words = WordsOf(names[time->column]);
  return words.size() > 1 || !ParseTimeUnit(words[0]);
}

bool HoldsNumbers(const Table& table, size_t column) {
  return std::any_of(table.rows().begin(), table.rows().end(), [&](const TableRow& row) {
    return ParseTableNumber(row.cells[column]).IsNumber();
  });
}

bool HoldsValues(const Table& table, size_t column) {
  return HoldsNumbers(table, column) || !table.UnitOfCells(column).empty();
}

// Spells "easeInOutSine", "Sine.easeInOut" and "sine-in-out" as SINE_IN_OUT.
std::string EnumNameOf(std::string_view cell) {
  Names words = WordsOf(cell);
  std::erase(words, "ease");
  std::stable_partition(words.begin(), words.end(),
                        [](const std::string& word) { return word != "in" && word != "out"; });
  std::string name = Join(words, "_");
  if (IsIn(" constant hold stepped ", name)) return "STEP";
  for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return name;
}

// `cell` is empty, a way to interpolate or the name of an ease. The defaults change nothing, so
// that "linear" in a column of eases does not undo "step" in the column beside it.
bool SetInterp(std::string_view cell, v1::Key& key) {
  const std::string name = EnumNameOf(cell);
  v1::Key::Interp interp{};
  v1::Ease::Curve ease{};
  if (cell.empty() || IsIn(" LINEAR EASED NONE ", name)) return true;
  // A table has no slopes for HERMITE.
  if (v1::Key::Interp_Parse(name, &interp) && interp != v1::Key::HERMITE) {
    key.set_interp(interp);
  } else if (v1::Ease::Curve_Parse(name, &ease)) {
    key.set_interp(v1::Key::EASED);
    key.set_ease(ease);
  } else {
    return false;
  }
  return true;
}

struct Columns {
  std::vector<size_t> values;
  std::vector<size_t> interps;
  std::vector<size_t> ignored;
};

Columns SortColumns(const Table& table, const Names& names, size_t time_column, Names& notes) {
  Columns columns;
  Names ignored;
  for (size_t i = 0; i < table.width(); ++i) {
    const std::string name = Lower(Trim(names[i]));
    if (i == time_column || IsIn(" _ - skip ", name)) continue;
    const std::optional<TimeColumn> as_time = FindTimeColumn({names[i]});
    // Beside a time, a frame may be the value: the cell of a sprite sheet.
    const bool is_second_time = as_time && table.width() > 2;
    if (IsIn(" interp interpolation ease easing ", name)) {
      columns.interps.push_back(i);
    } else if (HoldsValues(table, i) && !is_second_time && !(name.empty() && i < time_column) &&
               !IsIn(" # id no nr row key ", name) && !(name == "index" && i < time_column)) {
      columns.values.push_back(i);
      if (const std::string_view unit = table.UnitOfCells(i); !unit.empty()) {
        notes.push_back(fmt::format("{} is kept in {}", table.ColumnLabel(i), Quoted(unit)));
      }
    } else {
      columns.ignored.push_back(i);
      ignored.push_back(table.ColumnLabel(i));
    }
  }
  if (!ignored.empty()) notes.push_back("ignored " + Join(ignored, ", "));
  return columns;
}

// A recording may have a row for each object at each time, which would make one track that jumps
// between them. Then the first rows share a time, and their labels come round again at the next.
Result<> CheckOneObject(const Table& table, const std::vector<double>& times_ms,
                        const std::vector<size_t>& labels) {
  const size_t count =
      std::upper_bound(times_ms.begin(), times_ms.end(), times_ms[0]) - times_ms.begin();
  if (count < 2 || count + 1 >= times_ms.size() || times_ms[count] != times_ms[count + 1])
    return {};
  for (const size_t column : labels) {
    const auto label = [&](size_t row) { return table.rows()[row].cells[column]; };
    if (label(0) == label(1) || label(0) != label(count) || label(1) != label(count + 1)) continue;
    return InvalidArgument(
        "line {}: {}: {} and {} seem to be different objects; give each its own file or columns, "
        "or skip this column with _ in --columns",
        table.rows()[1].line, table.ColumnLabel(column), Quoted(label(0)), Quoted(label(1)));
  }
  return {};
}

// A row whose cells for this track are all empty has no key in it.
Result<v1::Track> ReadTrack(const Table& table, const std::vector<double>& times_ms,
                            const std::vector<size_t>& values, const std::vector<size_t>& interps) {
  v1::Track track;
  std::vector<size_t> with_units = values;
  std::erase_if(with_units, [&](size_t column) { return table.UnitOfCells(column).empty(); });
  for (size_t i = 0; i < times_ms.size(); ++i) {
    const TableRow& row = table.rows()[i];
    const auto is_empty = [&](size_t column) { return row.cells[column].empty(); };
    if (std::all_of(values.begin(), values.end(), is_empty)) continue;
    v1::Key& key = *track.add_keys();
    key.set_time_ms(times_ms[i]);
    for (const size_t column : values) {
      const Result<double> number = std::count(with_units.begin(), with_units.end(), column) > 0
                                        ? table.NumberBeforeUnit(row, column)
                                        : table.Number(row, column);
      if (!number) return Forward(number);
      key.add_value(*number);
    }
    for (const size_t column : interps) {
      if (SetInterp(row.cells[column], key)) continue;
      return InvalidArgument(
          "line {}: {}: must be linear, step, cubic or an ease such as sine_in_out, got {}",
          row.line, table.ColumnLabel(column), Quoted(row.cells[column]));
    }
  }
  return track;
}

bool HoldsUnitQuaternions(const v1::Track& track) {
  return std::all_of(track.keys().begin(), track.keys().end(), [](const v1::Key& key) {
    double square = 0;
    for (const double component : key.value()) square += component * component;
    // Wide enough for components that were rounded to two places.
    return key.value_size() == 4 && std::abs(square - 1) < 0.03;
  });
}

Quantity QuantityOf(const ValueColumns& group, const Names& names) {
  if (!group.is_vector) return Quantity::kOther;
  for (const std::string& word : WordsOf(names[group.columns[0]])) {
    if (word == "scale" || word == "sx") return Quantity::kScale;
    if (IsIn(kNoLengthWords, word)) return Quantity::kOther;
  }
  return Quantity::kPosition;
}

Result<Imported> ReadKeyframes(const Table& table, const Names& names, const TimeColumn& time,
                               const ImportOptions& options) {
  Imported imported{.notes = table.notes()};
  const Result<std::vector<double>> times_ms = ReadKeyframeTimes(table, time, options);
  if (!times_ms) return Forward(times_ms);
  const Columns columns = SortColumns(table, names, time.column, imported.notes);
  const int line = table.rows()[0].line;
  if (columns.values.empty()) {
    return InvalidArgument("line {}: no column beside the time holds numbers", line);
  }
  if (auto one = CheckOneObject(table, *times_ms, columns.ignored); !one) return Forward(one);
  for (const ValueColumns& group : GroupValueColumns(names, columns.values)) {
    Result<v1::Track> track = ReadTrack(table, *times_ms, group.columns, columns.interps);
    if (!track) return Forward(track);
    if (group.is_vector && HoldsUnitQuaternions(*track)) track->set_rotation(true);
    if (const size_t gaps = times_ms->size() - track->keys_size(); gaps > 0) {
      imported.notes.push_back(fmt::format("{} is empty in {} of {} rows, which make no key",
                                           table.ColumnLabel(group.columns[0]), gaps,
                                           times_ms->size()));
    }
    if (!group.is_vector && group.columns.size() > 1) {
      Names order;
      order.reserve(group.columns.size());
      for (const size_t column : group.columns) {
        order.push_back(table.ColumnLabel(column));
      }
      imported.notes.push_back("the values are in the file's order: " + Join(order, ", "));
    }
    v1::Asset& asset = imported.assets.emplace_back();
    asset.set_name(group.name);
    *asset.mutable_track() = std::move(*track);
    imported.lines.push_back(line);
    imported.quantities.push_back(QuantityOf(group, names));
  }
  if (options.closed) imported.notes.emplace_back("--closed is for waypoints, not for keyframes");
  return imported;
}

}  // namespace

Result<Imported> ReadKeyframesOrWaypoints(std::string_view text, const ImportOptions& options) {
  const bool by_position = !options.columns.empty();
  const Result<Table> table = Table::Read(text, {IsHeader, by_position});
  if (!table) return Forward(table);
  Names names = by_position ? options.columns : table->header();
  std::optional<TimeColumn> time = FindTimeColumn(names);
  if (names.empty() && options.table_as == TableAs::kTrack) time = TimeColumn();
  if (!time && options.table_as == TableAs::kTrack) {
    return InvalidArgument(
        "line {}: a track needs a time column; name one, as in --columns=time_ms,x,y",
        table->rows()[0].line);
  }
  if (!time) return ReadWaypoints(text, options);
  if (names.size() > table->width()) {
    return InvalidArgument("line {}: --columns names {} columns, but the table has only {}",
                           table->rows()[0].line, names.size(), table->width());
  }

  if (by_position && options.table_as == TableAs::kSpline && NamesCoordinates(names)) {
    return ReadWaypoints(text, options);
  }
  if (!by_position && options.table_as != TableAs::kTrack && NamesCoordinates(names)) {
    if (options.table_as == TableAs::kSpline || options.closed ||
        !HoldsNumbers(*table, time->column)) {
      return ReadWaypoints(text, options);
    }
    return InvalidArgument(
        "line {}: with {} beside x and y, this could be waypoints or keyframes; use --as=spline or "
        "--as=track, or end the file's name in .spline.csv or .track.csv",
        table->header_line(), table->ColumnLabel(time->column));
  }
  if (by_position) std::replace(names.begin(), names.end(), std::string(), std::string("_"));
  names.resize(table->width(), by_position ? "_" : "");
  return ReadKeyframes(*table, names, *time, options);
}

}  // namespace curvecast
