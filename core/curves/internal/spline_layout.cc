#include "curvecast/core/curves/internal/spline_layout.h"

#include "curvecast/core/curves/internal/de_casteljau.h"

namespace curvecast::internal {
namespace {

Result<SplineLayout> OneSegmentPerGap(const char* kind, int degree, bool closed, int count) {
  if (count < 2) {
    return InvalidArgument("points: a {} spline needs at least 2 points, got {}", kind, count);
  }
  return SplineLayout{closed ? count : count - 1, degree, 1};
}

Result<SplineLayout> BezierChain(const char* kind, int degree, bool closed, int count) {
  const int spare = closed ? 0 : 1;
  if (count < degree + spare || (count - spare) % degree != 0) {
    return InvalidArgument("points: {} {} spline needs {}n{} points ({}, {}, {}, ...), got {}",
                           closed ? "a closed" : "an open", kind, degree, closed ? "" : "+1",
                           degree + spare, 2 * degree + spare, 3 * degree + spare, count);
  }
  return SplineLayout{count / degree, degree, degree};
}

}  // namespace

Result<SplineLayout> SplineLayout::Of(SplineKind kind, bool closed, size_t point_count) {
  if (point_count > kMaxSplinePoints) {
    return InvalidArgument("points: a spline has at most {} points, got {}", kMaxSplinePoints,
                           point_count);
  }
  const int count = static_cast<int>(point_count);
  switch (kind) {
    case SplineKind::kCatmullRom:
      return OneSegmentPerGap("CATMULL_ROM", 3, closed, count);
    case SplineKind::kLinear:
      return OneSegmentPerGap("LINEAR", 1, closed, count);
    case SplineKind::kHermite:
      return OneSegmentPerGap("HERMITE", 3, closed, count);
    case SplineKind::kQuadratic:
      return BezierChain("QUADRATIC", 2, closed, count);
    case SplineKind::kCubic:
      return BezierChain("CUBIC", 3, closed, count);
    case SplineKind::kBezier: {
      if (count < 2 || count > kMaxBezierPoints) {
        return InvalidArgument("points: a BEZIER spline needs 2 to {} points, got {}",
                               kMaxBezierPoints, count);
      }
      const int degree = closed ? count : count - 1;
      return SplineLayout{1, degree, degree};
    }
    case SplineKind::kBSpline:
      if (count < 4) {
        return InvalidArgument("points: a BSPLINE spline needs at least 4 points, got {}", count);
      }
      return SplineLayout{closed ? count : count - 3, 3, 1};
  }
  return InvalidArgument("kind: must be a known kind of spline, got {}", static_cast<int>(kind));
}

}  // namespace curvecast::internal
