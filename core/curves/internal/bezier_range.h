#pragma once

#include <span>

#include "curvecast/core/math/box.h"

namespace curvecast::internal {

// Widens `range` just enough to hold the one-dimensional Bézier curve with these control points.
void WidenToHold(Box<double>& range, std::span<const double> points);

}  // namespace curvecast::internal
