#pragma once

// Bézier segments: plain values with no heap. The parameter `t` runs from 0 to 1, where `At` gives
// the end points bit for bit; beyond that range the polynomial carries on. `Tangent` is the
// derivative by `t`, and `Split` gives the parts before and after `t`, each again from 0 to 1.

#include <cassert>
#include <span>
#include <utility>

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/math/vec.h"

namespace curvecast {

template <Point T>
struct CubicBezier {
  T p0, p1, p2, p3;

  [[nodiscard]] T At(double t) const;
  [[nodiscard]] T Tangent(double t) const;
  [[nodiscard]] std::pair<CubicBezier, CubicBezier> Split(double t) const;
};

template <Point T>
struct QuadraticBezier {
  T p0, p1, p2;

  [[nodiscard]] T At(double t) const;
  [[nodiscard]] T Tangent(double t) const;
  [[nodiscard]] std::pair<QuadraticBezier, QuadraticBezier> Split(double t) const;
  // The same curve at the same pace.
  [[nodiscard]] CubicBezier<T> ToCubic() const;
};

// A Bézier curve of any degree from 1 to 32.
template <Point T>
class BezierCurve {
 public:
  // Requires 2 to 33 points.
  explicit BezierCurve(std::span<const T> points);

  [[nodiscard]] int degree() const { return static_cast<int>(size_) - 1; }
  [[nodiscard]] std::span<const T> points() const { return {points_.data(), size_}; }

  [[nodiscard]] T At(double t) const;
  [[nodiscard]] T Tangent(double t) const;
  [[nodiscard]] std::pair<BezierCurve, BezierCurve> Split(double t) const;
  // The same curve at the same pace. Requires a degree of at most 3.
  [[nodiscard]] CubicBezier<T> ToCubic() const;

 private:
  internal::Polygon<T> points_;
  size_t size_;
};

template <Point T>
T CubicBezier<T>::At(double t) const {
  if (t == 0) return p0;
  if (t == 1) return p3;
  const double s = 1 - t;
  return p0 + ((p1 - p0) * (3 * s * s * t) + (p2 - p0) * (3 * s * t * t) + (p3 - p0) * (t * t * t));
}

template <Point T>
T CubicBezier<T>::Tangent(double t) const {
  const T legs[] = {p1 - p0, p2 - p1, p3 - p2};
  return internal::DeCasteljau<T>(legs, t) * 3.0;
}

template <Point T>
std::pair<CubicBezier<T>, CubicBezier<T>> CubicBezier<T>::Split(double t) const {
  using internal::Blend;
  const T first = Blend(p0, p1, t);
  const T middle = Blend(p1, p2, t);
  const T last = Blend(p2, p3, t);
  const T joint = At(t);
  return {{p0, first, Blend(first, middle, t), joint}, {joint, Blend(middle, last, t), last, p3}};
}

template <Point T>
T QuadraticBezier<T>::At(double t) const {
  if (t == 0) return p0;
  if (t == 1) return p2;
  return p0 + ((p1 - p0) * (2 * (1 - t) * t) + (p2 - p0) * (t * t));
}

template <Point T>
T QuadraticBezier<T>::Tangent(double t) const {
  return internal::Blend<T>(p1 - p0, p2 - p1, t) * 2.0;
}

template <Point T>
std::pair<QuadraticBezier<T>, QuadraticBezier<T>> QuadraticBezier<T>::Split(double t) const {
  const T joint = At(t);
  return {{p0, internal::Blend(p0, p1, t), joint}, {joint, internal::Blend(p1, p2, t), p2}};
}

template <Point T>
CubicBezier<T> QuadraticBezier<T>::ToCubic() const {
  return {p0, p1 + (p0 - p1) / 3.0, p1 + (p2 - p1) / 3.0, p2};
}

template <Point T>
BezierCurve<T>::BezierCurve(std::span<const T> points)
    : points_(internal::ToPolygon(points)), size_(points.size()) {
  assert(size_ >= 2 && size_ <= points_.size());
}

template <Point T>
T BezierCurve<T>::At(double t) const {
  return internal::PositionOn(points(), t);
}

template <Point T>
T BezierCurve<T>::Tangent(double t) const {
  internal::Polygon<T> legs = points_;
  for (size_t i = 0; i + 1 < size_; ++i) legs[i] = points_[i + 1] - points_[i];
  return internal::DeCasteljau<T>({legs.data(), size_ - 1}, t) * static_cast<double>(degree());
}

template <Point T>
std::pair<BezierCurve<T>, BezierCurve<T>> BezierCurve<T>::Split(double t) const {
  std::pair<BezierCurve, BezierCurve> parts(*this, *this);
  internal::KeepBefore(std::span(parts.first.points_.data(), size_), t);
  internal::KeepAfter(std::span(parts.second.points_.data(), size_), t);
  return parts;
}

template <Point T>
CubicBezier<T> BezierCurve<T>::ToCubic() const {
  assert(degree() <= 3);
  const auto& p = points_;
  if (degree() == 1) return {p[0], p[0] + (p[1] - p[0]) / 3.0, p[1] - (p[1] - p[0]) / 3.0, p[1]};
  if (degree() == 2) return QuadraticBezier<T>{p[0], p[1], p[2]}.ToCubic();
  return {p[0], p[1], p[2], p[3]};
}

extern template struct CubicBezier<double>;
extern template struct CubicBezier<Vec2>;
extern template struct CubicBezier<Vec3>;
extern template struct CubicBezier<Vec4>;
extern template struct QuadraticBezier<double>;
extern template struct QuadraticBezier<Vec2>;
extern template struct QuadraticBezier<Vec3>;
extern template struct QuadraticBezier<Vec4>;
extern template class BezierCurve<double>;
extern template class BezierCurve<Vec2>;
extern template class BezierCurve<Vec3>;
extern template class BezierCurve<Vec4>;

}  // namespace curvecast
