#pragma once

// The derivatives of a spline's segments. Internal to paths.

#include <algorithm>
#include <span>

#include "curvecast/core/curves/spline.h"

namespace curvecast::motion_detail {

// The segment that owns `u`, after clamping or wrapping, and how far into it that is.
template <typename T>
curve_detail::Place PlaceOf(const Spline<T>& spline, double u) {
  const double in_range = spline.NormalizeU(u);
  const int segment = std::min(static_cast<int>(in_range), spline.segment_count() - 1);
  return {segment, in_range - segment};
}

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
  const T before = curve_detail::DeCasteljau(velocity.first(degree), t);
  const T after = curve_detail::DeCasteljau(velocity.last(degree), t);
  return {curve_detail::Blend(before, after, t), (after - before) * static_cast<double>(degree)};
}

}  // namespace curvecast::motion_detail
