#pragma once

// What follows from a segment's velocity, which is a Bézier curve of one degree less.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/curves/internal/speed_profile.h"

namespace curvecast::internal {

// The speed of the segment whose velocity has the given control points, which must outlive this.
template <typename T>
class VelocityCurve final : public SpeedSource {
 public:
  explicit VelocityCurve(std::span<const T> velocity) : velocity_(velocity) {}

  SpeedSamples Sample(double t0, double t1, const AtNodes& nodes) override {
    part_.assign(velocity_.begin(), velocity_.end());
    KeepBefore<T>(part_, t1);
    KeepAfter<T>(part_, t0 / t1);

    SpeedSamples samples{SpeedsOfPart(nodes), 0, false};

    // The velocity stays within any ball around its control points.
    const T centre = Blend(part_.front(), part_.back(), 0.5);
    double radius = 0;
    for (const T& point : part_) radius = std::fmax(radius, Magnitude<T>(point - centre));
    const double centre_speed = Magnitude(centre);
    samples.top_speed = centre_speed + radius;
    samples.keeps_moving = radius <= 0.75 * centre_speed;
    return samples;
  }

 private:
  [[nodiscard]] AtNodes SpeedsOfPart(const AtNodes& nodes) const {
    AtNodes speeds;
    if constexpr (kDimensions<T> >= 2) {
      if (part_.size() == 3) {
        std::array<double, 3 * kDimensions<T>> components;
        for (size_t i = 0; i < components.size(); ++i) {
          components[i] = part_[i / kDimensions<T>][i % kDimensions<T>];
        }
        speeds = QuadraticMagnitudes(components, nodes);
        if (std::all_of(speeds.begin(), speeds.end(), SquaresSafely)) return speeds;
      }
    }
    for (int i = 0; i < kSpeedNodes; ++i) speeds[i] = Magnitude(DeCasteljau<T>(part_, nodes[i]));
    return speeds;
  }

  std::span<const T> velocity_;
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
