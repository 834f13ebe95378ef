#pragma once

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/internal/function_ref.h"

namespace curvecast::internal {

// A NearestPlace on the spline under a stretch.
struct NearestOnStretch {
  double u;
  double distance;
  double gap;
};

// The `u` of the place on a route that is nearest to some point. For a stretch, `gap_to_middle` is
// how far that point is from its middle, and `search` looks through a part of its spline.
[[nodiscard]] double NearestOnRoute(const LegTable& legs, std::optional<DistanceWindow> window,
                                    FunctionRef<double(size_t)> gap_to_middle,
                                    FunctionRef<NearestOnStretch(size_t, DistanceWindow)> search);

}  // namespace curvecast::internal
