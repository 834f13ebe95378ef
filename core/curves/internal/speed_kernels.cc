#include "curvecast/core/curves/internal/speed_kernels.h"

#include <cstddef>

#include "curvecast/core/math/internal/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/curves/internal/speed_kernels.cc"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;

AtNodes MagnitudesKernel(std::span<const double> points, const AtNodes& nodes) {
  const Tag d;
  const size_t dimensions = points.size() / 3;
  AtNodes magnitudes;
  for (size_t i = 0; i < nodes.size(); i += hn::Lanes(d)) {
    const auto t = hn::LoadU(d, &nodes[i]);
    const auto rest = hn::Sub(hn::Set(d, 1), t);
    auto square = hn::Zero(d);
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const auto p0 = hn::Set(d, points[axis]);
      const auto p1 = hn::Set(d, points[dimensions + axis]);
      const auto p2 = hn::Set(d, points[2 * dimensions + axis]);
      const auto first = hn::Add(hn::Mul(p0, rest), hn::Mul(p1, t));
      const auto second = hn::Add(hn::Mul(p1, rest), hn::Mul(p2, t));
      const auto component = hn::Add(hn::Mul(first, rest), hn::Mul(second, t));
      square = hn::Add(square, hn::Mul(component, component));
    }
    hn::StoreU(hn::Sqrt(square), d, &magnitudes[i]);
  }
  return magnitudes;
}

AtNodes WeightedSumKernel(const std::array<AtNodes, kSpeedNodes>& rows, const AtNodes& weights) {
  const Tag d;
  AtNodes sums;
  for (size_t i = 0; i < sums.size(); i += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
#pragma GCC unroll 16
    for (size_t row = 0; row < kSpeedNodes; ++row) {
      sum = hn::Add(sum, hn::Mul(hn::Set(d, weights[row]), hn::LoadU(d, &rows[row][i])));
    }
    hn::StoreU(sum, d, &sums[i]);
  }
  return sums;
}

// Clenshaw's recurrence. Each step waits for the one before, so all the vectors take it together.
Eight SumSeriesKernel(const Series& series, double t0, double t1, const Eight& t) {
  const Tag d;
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  constexpr size_t kVectors = std::tuple_size_v<Eight> / kLanes;
  hn::Vec<Tag> y[kVectors];
  hn::Vec<Tag> sum[kVectors];
  hn::Vec<Tag> previous[kVectors];
#pragma GCC unroll 8
  for (size_t i = 0; i < kVectors; ++i) {
    const auto past = hn::Sub(hn::LoadU(d, &t[i * kLanes]), hn::Set(d, t0));
    y[i] = hn::Sub(hn::Div(hn::Add(past, past), hn::Set(d, t1 - t0)), hn::Set(d, 1));
    sum[i] = previous[i] = hn::Zero(d);
  }
#pragma GCC unroll 17
  for (int k = kSpeedNodes; k >= 0; --k) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      const auto factor = k > 0 ? hn::Add(y[i], y[i]) : y[i];
      const auto rest = hn::Sub(hn::Set(d, series[k]), previous[i]);
      previous[i] = sum[i];
      sum[i] = hn::Add(rest, hn::Mul(factor, sum[i]));
    }
  }
  Eight values;
#pragma GCC unroll 8
  for (size_t i = 0; i < kVectors; ++i) hn::StoreU(sum[i], d, &values[i * kLanes]);
  return values;
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(MagnitudesKernel);
HWY_EXPORT(WeightedSumKernel);
HWY_EXPORT(SumSeriesKernel);

AtNodes QuadraticMagnitudes(std::span<const double> points, const AtNodes& nodes) {
  return HWY_DYNAMIC_DISPATCH(MagnitudesKernel)(points, nodes);
}

AtNodes WeightedSum(const std::array<AtNodes, kSpeedNodes>& rows, const AtNodes& weights) {
  return HWY_DYNAMIC_DISPATCH(WeightedSumKernel)(rows, weights);
}

Eight SumSeries(const Series& series, double t0, double t1, const Eight& t) {
  return HWY_DYNAMIC_DISPATCH(SumSeriesKernel)(series, t0, t1, t);
}

}  // namespace curvecast::internal
#endif
