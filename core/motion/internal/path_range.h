#pragma once

#include <optional>

#include "curvecast/core/result.h"

namespace curvecast::internal {

// A stretch of a path, in the path's own direction. Both ends are within its length.
struct PathRange {
  double from;
  double to;
  // Whether it runs through the seam of a closed path, so that `to` is a lap on.
  bool crosses_seam;
  double length;
};

// What `from_distance` and `to_distance` mean on a path of this length, in a mover or a leg. They
// must be finite. Fails if they are the wrong way round.
[[nodiscard]] Result<PathRange> RangeOn(double length, bool closed, double from_distance,
                                        std::optional<double> to_distance);

}  // namespace curvecast::internal
