#pragma once

// Steps on the control points of a Bézier curve of any degree. Internal to the curve templates.

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "curvecast/core/math/internal/pairs.h"

namespace curvecast {

// The most points of a BEZIER spline. Closed, its curve has one control point more.
inline constexpr int kMaxBezierPoints = 32;

namespace internal {

template <typename T>
using Polygon = std::array<T, kMaxBezierPoints + 1>;

// `points`, padded with the first of them: a user's type need not have a default constructor.
template <typename T>
Polygon<T> ToPolygon(std::span<const T> points) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return Polygon<T>{points[kIndex < points.size() ? kIndex : 0]...};
  }
  (std::make_index_sequence<kMaxBezierPoints + 1>());
}

template <typename T>
inline T Blend(const T& a, const T& b, double t) {
  return a * (1 - t) + b * t;
}

// Turns `points` into those of the part of the curve from 0 to `t`.
template <typename T>
void KeepBefore(std::span<T> points, double t) {
  for (size_t level = 1; level < points.size(); ++level) {
    for (size_t i = points.size() - 1; i >= level; --i) {
      points[i] = Blend(points[i - 1], points[i], t);
    }
  }
}

// Turns `points` into those of the part of the curve from `t` to 1.
template <typename T>
void KeepAfter(std::span<T> points, double t) {
  for (size_t count = points.size() - 1; count > 0; --count) {
    for (size_t i = 0; i < count; ++i) points[i] = Blend(points[i], points[i + 1], t);
  }
}

template <typename T>
T DeCasteljauOfMany(std::span<const T> points, double t) {
  Polygon<T> work = ToPolygon(points);
  KeepAfter(std::span(work.data(), points.size()), t);
  return work[0];
}

// Three weights take half the steps of de Casteljau's scheme, and are as exact at the ends.
template <typename T>
[[gnu::always_inline]] inline T QuadraticAt(const T* points, double t) {
  const double rest = 1 - t;
  return ByPairs<T>([&](auto axes) {
    return axes(points[0]) * (rest * rest) + axes(points[1]) * ((rest + rest) * t) +
           axes(points[2]) * (t * t);
  });
}

// The curve's value at `t`.
template <typename T>
inline T DeCasteljau(std::span<const T> points, double t) {
  if (points.size() == 3) return QuadraticAt(points.data(), t);
  if (points.size() == 2) return Blend(points[0], points[1], t);
  if (points.size() == 1) return points[0];
  return DeCasteljauOfMany(points, t);
}

// The same, worked out relative to the first point, so that a curve far from the origin is rounded
// at that magnitude only once. The ends are exact.
template <typename T>
T PositionOn(std::span<const T> points, double t) {
  if (t == 0) return points.front();
  if (t == 1) return points.back();
  Polygon<T> offsets = ToPolygon(points);
  for (size_t i = 0; i < points.size(); ++i) offsets[i] = points[i] - points[0];
  KeepAfter(std::span(offsets.data(), points.size()), t);
  return points[0] + offsets[0];
}

// Whether a vector's length is such that the squares behind it neither overflowed nor lost digits.
inline bool SquaresSafely(double length) { return !(length < 0x1p-450 || length > 0x1p500); }

// Length(v), also where the squares of the components would overflow or underflow.
template <typename T>
[[gnu::always_inline]] inline double Magnitude(const T& v) {
  const double length = Length(v);
  if constexpr (kDimensions<T> >= 2) {
    if (!SquaresSafely(length)) [[unlikely]] {
      const double scale = length < 1 ? 0x1p600 : 0x1p-600;
      return Length(v * scale) / scale;
    }
  }
  return length;
}

}  // namespace internal
}  // namespace curvecast
