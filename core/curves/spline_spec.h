#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "curvecast/core/math/vec.h"

namespace curvecast {

enum class SplineKind {
  kCatmullRom,  // Through every one of 2 or more points.
  kLinear,      // A polyline of 2 or more points.
  kQuadratic,   // Bézier segments that share their ends: 2n+1 points, or 2n when closed.
  kCubic,       // The same with 3n+1 points, or 3n when closed.
  kBezier,      // One Bézier curve of 2 to 32 points. Closed, it has the first again at the end.
  kHermite,     // Through 2 or more points, each with a tangent.
  kBSpline,     // A uniform cubic B-spline of 4 or more points.
};

// The neighbour that an open Catmull-Rom spline lacks at each end.
enum class SplineEnds {
  kMirror,  // The next point, mirrored in the end point.
  kRepeat,  // The end point again.
};

// How an end of an open spline meets another spline.
template <Point T>
struct SplineJoin {
  // A unit vector. The end leaves along this line, whichever way is nearer to its own. Without
  // one, or on a kLinear spline, it keeps its own direction.
  std::optional<T> along;
};

// A spline as its author describes it.
template <Point T>
struct SplineSpec {
  SplineKind kind = SplineKind::kCatmullRom;
  bool closed = false;
  std::vector<T> points;
  // For kHermite: the derivative by `u` at each point.
  std::vector<T> tangents;
  // For kCatmullRom: from 0 (uniform) through 0.5 (centripetal) to 1 (chordal).
  double alpha = 0.5;
  // For kCatmullRom: multiplies the tangents.
  double tangent_scale = 1;
  SplineEnds ends = SplineEnds::kMirror;
  // An end that joins is exactly on its control point, even that of a kBSpline.
  std::optional<SplineJoin<T>> start_join;
  std::optional<SplineJoin<T>> end_join;
};

// Keeps every index of the arc-length table within 32 bits.
inline constexpr size_t kMaxSplinePoints = 10'000'000;

}  // namespace curvecast
