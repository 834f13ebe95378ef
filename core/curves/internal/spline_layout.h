#pragma once

#include <cstddef>

#include "curvecast/core/curves/spline_spec.h"
#include "curvecast/core/result.h"

namespace curvecast::internal {

// How a spline's points fall into segments.
struct SplineLayout {
  int segment_count = 0;
  // Of each segment as a Bézier curve.
  int degree = 0;
  // Segment i begins with point `i * stride`.
  int stride = 0;

  // Fails, naming `points`, unless a spline of this kind can have `point_count` points.
  [[nodiscard]] static Result<SplineLayout> Of(SplineKind kind, bool closed, size_t point_count);
};

}  // namespace curvecast::internal
