#pragma once

// Measures and fits several spans of a segment at once, on Highway. Each span has a lane of its
// own, so every target gives the same bits.

#include <array>
#include <cstddef>
#include <span>

namespace curvecast::internal {

// The Chebyshev-Lobatto nodes from 0 to 1. A span's polynomial passes through the even ones, which
// include the ends, so neighbouring spans meet. Its error is measured at the odd ones.
inline constexpr int kSpanNodeCount = 15;

// cos(k pi / 14), for any k >= 0.
constexpr double CosOfNodeStep(int k) {
  constexpr double kQuarterTurn[] = {1.0,
                                     0.9749279121818236,
                                     0.9009688679024191,
                                     0.7818314824680298,
                                     0.6234898018587335,
                                     0.4338837391175581,
                                     0.2225209339563144,
                                     0.0};
  k %= 28;
  if (k > 14) k = 28 - k;
  return k > 7 ? -kQuarterTurn[14 - k] : kQuarterTurn[k];
}

inline constexpr std::array<double, kSpanNodeCount> kSpanNodes = [] {
  std::array<double, kSpanNodeCount> nodes{};
  for (int i = 0; i < kSpanNodeCount; ++i) nodes[i] = (1 - CosOfNodeStep(i)) / 2;
  return nodes;
}();

// Lanes past `count` hold any finite numbers.
struct alignas(64) SpanLanes {
  static constexpr size_t kMost = 8;
  using Row = std::array<double, kMost>;

  Row t0{};
  Row t1{};

  // From a SpeedSource: the speed at each node, and a ball that holds the velocity throughout.
  std::array<Row, kSpanNodeCount> speeds{};
  Row centre_speed{};
  Row radius{};

  // From FitSpans. The errors are estimates, as distances.
  Row length{};
  Row length_error{};
  Row error{};
  // The factors of the first to the seventh power, in `t` as a polynomial in the share of `length`.
  std::array<Row, 7> terms{};

  size_t count = 0;
};

// A segment as arc length sees it, whatever the type of its points.
class SpeedSource {
 public:
  virtual void Sample(SpanLanes& spans) = 0;

 protected:
  ~SpeedSource() = default;
};

// SpeedSource::Sample for a velocity that is a quadratic Bézier curve. `points` holds the
// components of its three control points, whose squares must neither overflow nor underflow.
void SampleQuadraticSpeeds(std::span<const double> points, SpanLanes& spans);

void FitSpans(SpanLanes& spans);

}  // namespace curvecast::internal
