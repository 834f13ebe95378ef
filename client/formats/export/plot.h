#pragma once

#include <array>
#include <optional>

#include "curvecast/client/formats/export/chart.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

struct PlotOptions {
  // The two axes of space to show, across and up. Unset means the two in which a path is largest.
  std::optional<std::array<int, 2>> axes;
  // Draw the second axis downwards, as on a screen.
  bool y_down = false;
};

// A picture of the asset `name`: a graph of a track, a frame track or a clock, and a map of the
// rest. `assets` must also hold all that it is built on.
[[nodiscard]] Result<Chart> Plot(const Snapshot& assets, std::string_view name,
                                 const PlotOptions& options);

}  // namespace curvecast
