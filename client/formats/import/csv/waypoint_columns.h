#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// Which column of a table holds each part of a waypoint, counted from 0.
struct WaypointColumns {
  enum Role { kX, kY, kZ, kWidthLeft, kWidthRight, kWidth, kRoleCount };
  static constexpr std::array<const char*, kRoleCount> kNames = {
      "x", "y", "z", "width_left", "width_right", "width"};

  std::array<std::optional<size_t>, kRoleCount> of;
};

// Whether `names` speak of two coordinates, though MatchColumns may yet refuse them.
[[nodiscard]] bool NamesCoordinates(const std::vector<std::string>& names);

// Matches names in any letter case, with units and qualifiers: "X (m)", "pos_x", "w_tr_left_m".
// Fails unless there is exactly one x and one y, and all the matches agree on their unit.
[[nodiscard]] Result<WaypointColumns> MatchColumns(const std::vector<std::string>& names);

}  // namespace curvecast
