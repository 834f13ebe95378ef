#pragma once

// Short stretches of curves as polylines, to choose the nearest among shapes.

#include <vector>

#include "curvecast/core/curves/bezier.h"

namespace curvecast::internal {

using Polyline = std::vector<Vec4>;

// Adds `steps` even steps along a segment, and its start if `line` is empty.
template <typename Segment>
void Trace(const Segment& segment, int steps, Polyline& line) {
  for (int i = line.empty() ? 0 : 1; i <= steps; ++i)
    line.push_back(segment.At(static_cast<double>(i) / steps));
}

// The mean square of the distances from the points of each line to the other line. Both have two or
// more points.
[[nodiscard]] double Mismatch(const Polyline& a, const Polyline& b);

}  // namespace curvecast::internal
