#pragma once

#include "curvecast/core/curves/bezier.h"
#include "curvecast/core/math/elementary.h"

namespace curvecast {

// A cubic given by its ends and its derivatives there. Catmull-Rom and B-spline segments are made
// in this form, whose tangents keep their precision however far the curve is from the origin.
template <Point T>
struct HermiteSegment {
  T start, start_tangent, end, end_tangent;

  // The Catmull-Rom segment from `p1` to `p2`. Knots lie apart by the distance between their points
  // to the power of `alpha`: 0 is uniform, 0.5 centripetal and 1 chordal. A zero gap beside the
  // segment takes the segment's own, and a segment whose own gap is zero stands still.
  [[nodiscard]] static HermiteSegment CatmullRom(const T& p0, const T& p1, const T& p2, const T& p3,
                                                 double alpha = 0.5, double tangent_scale = 1);

  // The same, given the steps `p1 - p0` and `p3 - p2` in place of the outer points.
  [[nodiscard]] static HermiteSegment CatmullRomBySteps(const T& step_before, const T& p1,
                                                        const T& p2, const T& step_after,
                                                        double alpha, double tangent_scale);

  // The segment of a uniform cubic B-spline that these four points shape.
  [[nodiscard]] static HermiteSegment BSpline(const T& p0, const T& p1, const T& p2, const T& p3);

  [[nodiscard]] CubicBezier<T> ToCubic() const;
};

template <Point T>
HermiteSegment<T> HermiteSegment<T>::CatmullRom(const T& p0, const T& p1, const T& p2, const T& p3,
                                                double alpha, double tangent_scale) {
  return CatmullRomBySteps(p1 - p0, p1, p2, p3 - p2, alpha, tangent_scale);
}

template <Point T>
HermiteSegment<T> HermiteSegment<T>::CatmullRomBySteps(const T& step_before, const T& p1,
                                                       const T& p2, const T& step_after,
                                                       double alpha, double tangent_scale) {
  const auto knot_gap = [&](const T& step) {
    return alpha == 0 ? 1 : Pow(internal::Magnitude(step), alpha);
  };
  const T chord = p2 - p1;
  const double gap = knot_gap(chord);
  if (gap == 0) return {p1, chord, p2, chord};

  // The Barry-Goldman pyramid's derivative at a knot is the mean of the velocities on its two
  // sides, each weighted by the other side's gap. Multiplying by `gap` makes it one by `t`.
  const auto tangent_beside = [&](const T& step) -> T {
    const double step_gap = knot_gap(step);
    const double other = step_gap == 0 ? gap : step_gap;
    const double both = other + gap;
    return (step / other * (gap * (gap / both)) + chord * (other / both)) * tangent_scale;
  };
  return {p1, tangent_beside(step_before), p2, tangent_beside(step_after)};
}

template <Point T>
HermiteSegment<T> HermiteSegment<T>::BSpline(const T& p0, const T& p1, const T& p2, const T& p3) {
  const auto knot = [](const T& before, const T& point, const T& after) -> T {
    return point + ((before - point) + (after - point)) / 6.0;
  };
  return {knot(p0, p1, p2), (p2 - p0) / 2.0, knot(p1, p2, p3), (p3 - p1) / 2.0};
}

template <Point T>
CubicBezier<T> HermiteSegment<T>::ToCubic() const {
  return {start, start + start_tangent / 3.0, end - end_tangent / 3.0, end};
}

extern template struct HermiteSegment<double>;
extern template struct HermiteSegment<Vec2>;
extern template struct HermiteSegment<Vec3>;
extern template struct HermiteSegment<Vec4>;

}  // namespace curvecast
