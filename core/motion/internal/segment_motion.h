#pragma once

// The derivatives of a spline's segments. Internal to paths.

#include <span>

#include "curvecast/core/curves/internal/de_casteljau.h"

namespace curvecast::internal {

template <typename T>
struct SegmentMotion {
  T velocity;
  T acceleration;
};

// The first two derivatives at `t` of the segment whose velocity has the given control points.
template <typename T>
SegmentMotion<T> MotionAt(std::span<const T> velocity, double t) {
  const size_t degree = velocity.size() - 1;
  if (degree == 0) return {velocity[0], T{}};
  // The last step of de Casteljau's scheme runs along the tangent.
  const T before = DeCasteljau(velocity.first(degree), t);
  const T after = DeCasteljau(velocity.last(degree), t);
  return {Blend(before, after, t), (after - before) * static_cast<double>(degree)};
}

}  // namespace curvecast::internal
