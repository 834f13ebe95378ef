#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "curvecast/core/curves/spline.h"

namespace curvecast {

inline constexpr SplineKind kAllSplineKinds[] = {
    SplineKind::kCatmullRom, SplineKind::kLinear,  SplineKind::kQuadratic, SplineKind::kCubic,
    SplineKind::kBezier,     SplineKind::kHermite, SplineKind::kBSpline};

template <typename T>
Spline<T> Compile(const SplineSpec<T>& spec) {
  Result<Spline<T>> spline = Spline<T>::Create(spec);
  EXPECT_TRUE(spline) << spline.error().message;
  return std::move(spline).value();
}

template <typename T>
Spline<T> Compile(SplineKind kind, std::vector<T> points, bool closed = false) {
  return Compile(SplineSpec<T>{.kind = kind, .closed = closed, .points = std::move(points)});
}

inline double Between(std::mt19937_64& random, double low, double high) {
  return std::uniform_real_distribution<double>(low, high)(random);
}

template <typename T>
T RandomPoint(std::mt19937_64& random) {
  T point{};
  for (int axis = 0; axis < kDimensions<T>; ++axis) Component(point, axis) = Between(random, -1, 1);
  return point;
}

// A walk of uneven steps. Every kind can have six points when closed, and seven when open.
template <typename T>
SplineSpec<T> RandomSpec(std::mt19937_64& random, SplineKind kind, bool closed, int count = 0) {
  if (count == 0) count = closed ? 6 : 7;
  SplineSpec<T> spec{.kind = kind, .closed = closed};
  T point{};
  for (int i = 0; i < count; ++i) {
    const double stride = std::exp(Between(random, -2, 2));
    point = point + RandomPoint<T>(random) * stride;
    spec.points.push_back(point);
    spec.tangents.push_back(RandomPoint<T>(random) * 3.0);
  }
  return spec;
}

template <typename T>
bool SameBits(const T& a, const T& b) {
  using Bytes = std::array<unsigned char, sizeof(T)>;
  return std::bit_cast<Bytes>(a) == std::bit_cast<Bytes>(b);
}

template <typename T>
double Gap(const T& a, const T& b) {
  return Length(a - b);
}

}  // namespace curvecast
