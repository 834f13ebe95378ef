#pragma once

#include "curvecast/client/formats/export/plot.h"

namespace curvecast::plot {

// A map of the nodes' ways through the world, above the timeline and graphs of the first few other
// properties. If no node goes anywhere, the timeline takes the map's place.
void DrawSequence(const Snapshot& assets, const Entry& entry, const PlotOptions& options,
                  Chart& chart);

}  // namespace curvecast::plot
