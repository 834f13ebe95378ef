#pragma once

#include "curvecast/client/formats/export/plot.h"

namespace curvecast::plot {

// Fills `chart` with a map of a spline, a route, a mover or a dolly, which must have compiled.
[[nodiscard]] Result<> DrawMap(const Snapshot& assets, const Entry& entry,
                               const PlotOptions& options, Chart& chart);

}  // namespace curvecast::plot
