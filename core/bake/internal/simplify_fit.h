#pragma once

#include <stop_token>
#include <vector>

#include "curvecast/core/bake/internal/simplify_outline.h"
#include "curvecast/core/curves/bezier.h"

namespace curvecast::internal {

// A segment that stands in for the vertices of an outline, from the previous segment's up to `to`.
struct FittedSegment {
  CubicBezier<Vec4> curve;
  Outline::Index to;
  // No point of the curve or of those edges is further than this from the other.
  double error;
  // For each of those vertices, with both ends: the parameter of a place on the curve near to it.
  std::vector<double> parameters;
};

enum class FitShape {
  kSmooth,    // Segments share their direction, except at the outline's corners.
  kStraight,  // Straight lines between vertices.
};

// Few segments that follow all of `outline`, in order, within its tolerance. Once stopped, it
// returns those that it has.
[[nodiscard]] std::vector<FittedSegment> FitSegments(const Outline& outline, FitShape shape,

                                                     const std::stop_token& stop);

}  // namespace curvecast::internal
