#include "curvecast/client/formats/import/csv/waypoint_extras.h"

#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/formats/import/channel_limits.h"
#include "curvecast/client/formats/import/csv/keyframe_columns.h"
#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/table/table_number.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// A spline goes to the server in one message, which its extras must not make too large.
constexpr size_t kMostExtraBytes = 16 << 20;
// What a channel's value or a marker takes in a message, besides its name.
constexpr size_t kBytesOfExtra = 14;

bool SaysNothing(const std::string& cell) {
  return cell.empty() || IsIn(" - – — n/a na nan null #n/a ", Lower(cell));
}

bool IsTruthValue(const std::string& cell) { return IsIn(" true false yes no ", Lower(cell)); }

class ExtrasReader {
 public:
  ExtrasReader(const Table& table, v1::Asset& asset) : table_(table), asset_(asset) {}

  // Returns what the column became, or why it cannot be used.
  Result<std::string> Read(size_t column, std::string_view name) {
    std::vector<int> rows;
    size_t numbers = 0;
    size_t truths = 0;
    for (int row = 0; row < std::ssize(table_.rows()); ++row) {
      const std::string& cell = Cell(row, column);
      if (SaysNothing(cell)) continue;
      rows.push_back(row);
      numbers += ParseTableNumber(cell).IsNumber() ? 1 : 0;
      truths += IsTruthValue(cell) ? 1 : 0;
    }
    if (rows.empty()) return InvalidArgument("it has no values");
    if (numbers == 0 && FindTimeColumn({std::string(name)})) {
      return InvalidArgument("it holds times, of which --as=track makes keys");
    }
    if (rows.size() > 1 && !table_.UnitOfCells(column).empty()) numbers = rows.size();
    // Among corners' names there may be a number, but a word among numbers is a mistake.
    if (truths < rows.size() && 2 * numbers < rows.size()) return ReadText(column, name, rows);
    return ReadChannel(column, std::string(name), rows, truths == rows.size());
  }

 private:
  [[nodiscard]] const std::string& Cell(int row, size_t column) const {
    return table_.rows()[row].cells[column];
  }

  Result<> Spend(size_t bytes) {
    if (bytes_ + bytes > kMostExtraBytes) {
      return InvalidArgument("the channels and markers would pass {} MiB", kMostExtraBytes >> 20U);
    }
    bytes_ += bytes;
    return {};
  }

  Result<std::string> ReadChannel(size_t column, const std::string& name,
                                  const std::vector<int>& rows, bool is_truth) {
    if (channels_.contains(name)) return InvalidArgument("an earlier column has that name");
    const bool has_unit = !table_.UnitOfCells(column).empty();
    std::vector<double> values;
    for (const int row : rows) {
      const TableRow& cells = table_.rows()[row];
      Result<double> value = IsIn(" true yes ", Lower(Cell(row, column))) ? 1 : 0;
      if (!is_truth) {
        value = has_unit ? table_.NumberBeforeUnit(cells, column) : table_.Number(cells, column);
      }
      if (!value) {
        return InvalidArgument("line {} has {}, which is not plainly a number",
                               table_.rows()[row].line, Quoted(Cell(row, column)));
      }
      if (auto fits = CheckChannel(name, *value, channels_.size()); !fits) return Forward(fits);
      values.push_back(*value);
    }
    if (auto spent = Spend(rows.size() * (name.size() + kBytesOfExtra)); !spent) {
      return Forward(spent);
    }
    channels_.insert(name);
    v1::Spline& spline = *asset_.mutable_spline();
    for (size_t i = 0; i < rows.size(); ++i) {
      (*spline.mutable_points(rows[i])->mutable_channels())[name] = values[i];
    }
    if (is_truth) spline.add_stepped_channels(name);
    return has_unit ? "a channel in " + Quoted(table_.UnitOfCells(column)) : "a channel";
  }

  Result<std::string> ReadText(size_t column, std::string_view name, std::vector<int> rows) {
    // A column with no gaps, such as the surface, tells a state. Only its changes are news.
    if (rows.size() == table_.rows().size()) {
      const auto same = [&](int a, int b) { return Cell(a, column) == Cell(b, column); };
      rows.erase(std::unique(rows.begin(), rows.end(), same), rows.end());
      if (rows.size() == 1 && !name.empty() &&
          asset_.mutable_labels()->insert({std::string(name), Cell(0, column)}).second) {
        return "a label";
      }
    }
    size_t bytes = 0;
    for (const int row : rows) {
      const size_t size = Cell(row, column).size();
      if (size > kMaxNameBytes) {
        return InvalidArgument("line {} has more than the {} bytes of a marker's name",
                               table_.rows()[row].line, kMaxNameBytes);
      }
      bytes += size + kBytesOfExtra;
    }
    if (auto spent = Spend(bytes); !spent) return Forward(spent);
    for (const int row : rows) {
      v1::PathMarker& marker = *asset_.mutable_spline()->add_markers();
      marker.set_name(Cell(row, column));
      marker.set_point(row);
    }
    return "markers";
  }

  const Table& table_;
  v1::Asset& asset_;
  std::set<std::string> channels_;
  size_t bytes_ = 0;
};

}  // namespace

void ReadWaypointExtras(const Table& table, const std::vector<std::string>& names,
                        std::span<const size_t> columns, v1::Asset& asset,
                        std::vector<std::string>& notes) {
  ExtrasReader reader(table, asset);
  std::map<std::string, std::vector<std::string>> names_by_use;
  for (const size_t column : columns) {
    std::string_view name = Trim(names[column]);
    // As a bake writes them.
    constexpr std::string_view kBaked = "channels.";
    if (name.starts_with(kBaked)) name.remove_prefix(kBaked.size());
    if (const Result<std::string> use = reader.Read(column, name)) {
      names_by_use[*use].push_back(Quoted(name));
    } else {
      notes.push_back(
          fmt::format("passed over {}: {}", table.ColumnLabel(column), use.error().message));
    }
  }
  for (const auto& [use, quoted] : names_by_use) {
    notes.push_back(fmt::format("read {}{} as {}", quoted.size() > 1 ? "each of " : "",
                                Join(quoted, ", "), use));
  }
}

void DropRepeatedPoint(v1::Spline& spline) {
  const auto last = static_cast<uint32_t>(spline.points_size() - 1);
  const auto& channels = spline.points().rbegin()->channels();
  spline.mutable_points(0)->mutable_channels()->insert(channels.begin(), channels.end());
  spline.mutable_points()->RemoveLast();

  std::set<std::string> at_start;
  google::protobuf::RepeatedPtrField<v1::PathMarker> kept;
  for (v1::PathMarker marker : spline.markers()) {
    if (marker.point() == last) marker.set_point(0);
    if (marker.point() != 0 || at_start.insert(marker.name()).second) kept.Add(std::move(marker));
  }
  spline.mutable_markers()->Swap(&kept);
}

}  // namespace curvecast
