#pragma once

// What follows from a segment's velocity, which is a Bézier curve of one degree less.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/curves/internal/span_lanes.h"

namespace curvecast::internal {

// The speed of the segment whose velocity has the given control points, which must outlive this.
// There are at least two.
template <typename T>
class VelocityCurve final : public SpeedSource {
 public:
  explicit VelocityCurve(std::span<const T> velocity) : velocity_(velocity) {
    if constexpr (BuiltInPoint<T>) {
      if (velocity.size() > 3) return;
      const T handle = velocity.size() == 3 ? velocity[1] : Blend(velocity[0], velocity[1], 0.5);
      const std::array<T, 3> points = {velocity.front(), handle, velocity.back()};
      double largest = 0;
      for (size_t i = 0; i < components_.size(); ++i) {
        components_[i] = Component(points[i / kDimensions<T>], i % kDimensions<T>);
        largest = std::max(largest, std::abs(components_[i]));
      }
      // This leaves room for the square of a speed that is all but rounding.
      suits_lanes_ = largest > 0x1p-400 && largest < 0x1p400;
    }
  }

  void Sample(SpanLanes& spans) override {
    if (suits_lanes_) return SampleQuadraticSpeeds(components_, spans);
    for (size_t lane = 0; lane < spans.count; ++lane) {
      part_.assign(velocity_.begin(), velocity_.end());
      KeepBefore<T>(part_, spans.t1[lane]);
      KeepAfter<T>(part_, spans.t0[lane] / spans.t1[lane]);
      for (int i = 0; i < kSpanNodeCount; ++i) {
        spans.speeds[i][lane] = Magnitude(DeCasteljau<T>(part_, kSpanNodes[i]));
      }
      // The velocity stays within any ball around its control points.
      const T centre = Blend(part_.front(), part_.back(), 0.5);
      double radius = 0;
      for (const T& point : part_) radius = std::fmax(radius, Magnitude<T>(point - centre));
      spans.centre_speed[lane] = Magnitude(centre);
      spans.radius[lane] = radius;
    }
  }

 private:
  std::span<const T> velocity_;
  // The velocity as a quadratic.
  std::array<double, 3 * kDimensions<T>> components_{};
  bool suits_lanes_ = false;
  std::vector<T> part_;
};

// The unit direction of travel at `t`, also where the velocity vanishes: that of the first higher
// derivative that does not. It is the outgoing one, and at 1 the incoming one. Nothing if the
// segment stands still.
template <typename T>
std::optional<T> LimitDirection(std::span<const T> velocity, double t) {
  // A value that is this small beside the terms that it was summed from is only their rounding.
  constexpr double kRounding = 0x1p-48;
  Polygon<T> derivative = ToPolygon(velocity);
  Polygon<double> sizes{};
  for (size_t i = 0; i < velocity.size(); ++i) sizes[i] = Magnitude(velocity[i]);

  double sign = 1;
  for (size_t count = velocity.size(); count > 0; --count) {
    const T value = DeCasteljau<T>({derivative.data(), count}, t);
    const double size = Magnitude(value);
    if (size > kRounding * DeCasteljau<double>({sizes.data(), count}, t)) {
      // Dividing twice makes up for a size so small that it has lost digits.
      const T direction = value / (sign * size);
      return direction / Length(direction);
    }
    // Halving cannot overflow, and only the direction counts.
    for (size_t i = 0; i + 1 < count; ++i) {
      derivative[i] = (derivative[i + 1] - derivative[i]) / 2.0;
      sizes[i] = (sizes[i + 1] + sizes[i]) / 2;
    }
    if (t == 1) sign = -sign;
  }
  return std::nullopt;
}

}  // namespace curvecast::internal
