#pragma once

// One Bézier segment in place of several that lie end to end. It has their ends, and is exact if
// they were split from one.

#include <span>

#include "curvecast/core/curves/bezier.h"

namespace curvecast::internal {

// `points` are those of two or more quadratics, which share their ends. Returns the handle.
[[nodiscard]] Vec4 MergeQuadratics(std::span<const Vec4> points);

// The same for cubics. The handles keep their directions, so the joints beside stay as smooth.
[[nodiscard]] CubicBezier<Vec4> MergeCubics(std::span<const Vec4> points);

}  // namespace curvecast::internal
