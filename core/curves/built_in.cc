// The curve templates for the built-in point types, compiled once with the library's own flags.

#include "curvecast/core/curves/bezier.h"
#include "curvecast/core/curves/hermite_segment.h"
#include "curvecast/core/curves/spline.h"

namespace curvecast {

template struct CubicBezier<double>;
template struct CubicBezier<Vec2>;
template struct CubicBezier<Vec3>;
template struct CubicBezier<Vec4>;

template struct QuadraticBezier<double>;
template struct QuadraticBezier<Vec2>;
template struct QuadraticBezier<Vec3>;
template struct QuadraticBezier<Vec4>;

template class BezierCurve<double>;
template class BezierCurve<Vec2>;
template class BezierCurve<Vec3>;
template class BezierCurve<Vec4>;

template struct HermiteSegment<double>;
template struct HermiteSegment<Vec2>;
template struct HermiteSegment<Vec3>;
template struct HermiteSegment<Vec4>;

template class Spline<double>;
template class Spline<Vec2>;
template class Spline<Vec3>;
template class Spline<Vec4>;

}  // namespace curvecast
