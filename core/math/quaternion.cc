#include "curvecast/core/math/quaternion.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/internal/arc.h"

namespace curvecast {

namespace internal {

Arc ShortArc(const Quaternion& from, const Quaternion& to) {
  const double dot = Dot(from, to);
  const Vec4 rest = (dot < 0 ? to * -1 : to) - from * std::abs(dot);
  const double sine = Length(rest);
  // atan2 keeps its precision for nearly equal rotations, where acos loses half the digits.
  return {sine > 0 ? rest / sine : Vec4{}, Atan2(sine, std::abs(dot))};
}

Quaternion AlongArc(const Quaternion& from, const Arc& arc, double t) {
  const auto [sine, cosine] = SinCos(arc.angle * t);
  return from * cosine + arc.across * sine;
}

}  // namespace internal

Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Quaternion Normalized(const Quaternion& q) {
  const double length = Length(q);
  if (internal::DividesSafely(length)) return q / length;
  const double largest = std::max({std::abs(q[0]), std::abs(q[1]), std::abs(q[2]), std::abs(q[3])});
  if (!(largest > 0)) return kNoRotation;
  const Vec4 scaled = q / largest;
  return scaled / Length(scaled);
}

Quaternion Compose(const Quaternion& second, const Quaternion& first) {
  const Vec3 a = {second[0], second[1], second[2]};
  const Vec3 b = {first[0], first[1], first[2]};
  const Vec3 axis = b * second[3] + a * first[3] + Cross(a, b);
  return {axis[0], axis[1], axis[2], second[3] * first[3] - Dot(a, b)};
}

Quaternion Inverse(const Quaternion& q) { return {-q[0], -q[1], -q[2], q[3]}; }

Vec3 Rotate(const Quaternion& q, const Vec3& v) {
  const Vec3 axis = {q[0], q[1], q[2]};
  const Vec3 twice = Cross(axis, v) * 2;
  return v + twice * q[3] + Cross(axis, twice);
}

Vec2 Rotate(double angle, const Vec2& v) {
  const auto [sine, cosine] = SinCos(angle);
  return {v[0] * cosine - v[1] * sine, v[0] * sine + v[1] * cosine};
}

Quaternion Slerp(const Quaternion& from, const Quaternion& to, double t) {
  return AlongArc(from, internal::ShortArc(from, to), t);
}

Vec4 SlerpRate(const Quaternion& from, const Quaternion& to, double t) {
  const internal::Arc arc = internal::ShortArc(from, to);
  const auto [sine, cosine] = SinCos(arc.angle * t);
  return (arc.across * cosine - from * sine) * arc.angle;
}

Quaternion Facing(const Vec3& direction, const Vec3& up) {
  // The matrix has these as its columns. Each candidate is the quaternion times four times one of
  // its own components, so the one for the largest component loses no precision.
  const Vec3 x = Cross(up, direction);
  const Vec3& y = up;
  const Vec3& z = direction;
  const Vec4 by_w = {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]};
  const Vec4 candidates[] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], by_w[0]},
                             {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], by_w[1]},
                             {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], by_w[2]},
                             by_w};
  // No branch, since in a crowd each mover faces another way.
  int best = 3;
  double largest = by_w[3];
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    best += (axis - best) * static_cast<int>(candidates[axis][axis] > largest);
    largest = std::max(largest, candidates[axis][axis]);
  }
  const Vec4& q = candidates[best];
  // Adding zero turns -0 into 0. The largest component is at least 1.
  return q / std::copysign(Length(q), q[3] + 0.0);
}

}  // namespace curvecast
