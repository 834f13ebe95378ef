#include "curvecast/client/formats/table/camera_targets.h"

#include <algorithm>
#include <array>

#include "curvecast/client/formats/table/table.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

// The first three are required, and all but the last hold numbers.
constexpr std::array<std::string_view, 6> kNames = {"time_ms", "x",      "y",
                                                    "width",   "height", "grounded"};
constexpr size_t kRequired = 3;

// Where each of kNames is in the table.
using Columns = std::array<std::optional<size_t>, kNames.size()>;

bool IsHeader(const std::vector<std::string>& names) {
  return std::any_of(names.begin(), names.end(),
                     [](const std::string& name) { return Lower(name) == kNames[0]; });
}

Result<Columns> FindColumns(const Table& table, std::vector<std::string>& notes) {
  const int line = std::max(1, table.header_line());
  Columns columns;
  for (size_t i = 0; i < std::min(table.header().size(), table.width()); ++i) {
    std::string heading = Lower(table.header()[i]);
    // As a bake writes them.
    if (heading == "value.x" || heading == "value.y") heading = heading.back();
    const auto* const name = std::find(kNames.begin(), kNames.end(), heading);
    if (name == kNames.end()) {
      notes.push_back(fmt::format("line {}: passed over {}", line, table.ColumnLabel(i)));
      continue;
    }
    std::optional<size_t>& column = columns[name - kNames.begin()];
    if (column) return InvalidArgument("line {}: the header names {} twice", line, *name);
    column = i;
  }
  for (size_t i = 0; i < kRequired; ++i) {
    if (columns[i]) continue;
    return InvalidArgument("line {}: needs a header that names time_ms, x and y, but {} is missing",
                           line, kNames[i]);
  }
  return columns;
}

Result<CameraTarget> ReadRow(const Table& table, const Columns& columns, const TableRow& row,
                             Vec2 size) {
  CameraTarget target{.size = size};
  const std::array numbers = {&target.time_ms, &target.position[0], &target.position[1],
                              &target.size[0], &target.size[1]};
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!columns[i]) continue;
    const auto number = table.Number(row, *columns[i]);
    if (!number) return Forward(number);
    *numbers[i] = *number;
  }
  if (const auto column = columns.back()) {
    const std::string flag = Lower(row.cells[*column]);
    target.grounded = flag == "true" || ParseDecimal(flag) == 1;
    if (!target.grounded && flag != "false" && ParseDecimal(flag) != 0) {
      return InvalidArgument("line {}: grounded: must be 0, 1, false or true, got {}", row.line,
                             JsonString(row.cells[*column]));
    }
  }
  if (auto checked = CameraRig::Check(target); !checked) {
    return Forward(checked, fmt::format("line {}", row.line));
  }
  return target;
}

}  // namespace

Result<std::vector<CameraTarget>> ReadCameraTargets(std::string_view bytes, Vec2 size,
                                                    std::vector<std::string>& notes) {
  const auto text = DecodeText(bytes);
  if (!text) return Forward(text);
  const auto table = Table::Read(*text, {.is_header = IsHeader});
  if (!table) return Forward(table);
  notes.insert(notes.end(), table->notes().begin(), table->notes().end());
  const auto columns = FindColumns(*table, notes);
  if (!columns) return Forward(columns);

  std::vector<CameraTarget> targets;
  for (const TableRow& row : table->rows()) {
    const auto target = ReadRow(*table, *columns, row, size);
    if (!target) return Forward(target);
    if (!targets.empty() && target->time_ms < targets.back().time_ms) {
      return InvalidArgument("line {}: time_ms: must not be before the last row's {}, got {}",
                             row.line, targets.back().time_ms, target->time_ms);
    }
    targets.push_back(*target);
  }
  return targets;
}

}  // namespace curvecast
