#pragma once

// The inner loops of SpeedProfile, on Highway. Each lane is worked out on its own, so every target
// gives the same bits.

#include <array>
#include <span>

namespace curvecast::internal {

inline constexpr int kSpeedNodes = 16;
using AtNodes = std::array<double, kSpeedNodes>;
// The terms of a Chebyshev series, lowest first.
using Series = std::array<double, kSpeedNodes + 1>;
using Eight = std::array<double, 8>;

// The distance from the origin of a quadratic Bézier curve, at each of `nodes`. `points` holds the
// components of its three control points. Overflow and underflow are the caller's to notice.
[[nodiscard]] AtNodes QuadraticMagnitudes(std::span<const double> points, const AtNodes& nodes);

// The sum of `rows`, each times its weight.
[[nodiscard]] AtNodes WeightedSum(const std::array<AtNodes, kSpeedNodes>& rows,
                                  const AtNodes& weights);

// The values at each `t` of a series that is laid over the interval from `t0` to `t1`.
[[nodiscard]] Eight SumSeries(const Series& series, double t0, double t1, const Eight& t);

}  // namespace curvecast::internal
