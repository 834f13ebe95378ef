#pragma once

// What a blend and an instance's transform do to a reading.

#include <algorithm>
#include <optional>

#include "curvecast/core/motion/internal/reading.h"

namespace curvecast::internal {

// What an animation's values are.
struct ValueForm {
  int dimensions = 0;
  bool is_rotation = false;

  friend bool operator==(const ValueForm&, const ValueForm&) = default;

  // How many numbers describe a turn of it.
  [[nodiscard]] int TurnSize() const {
    if (is_rotation || dimensions == 3) return 4;
    return dimensions == 2 ? 1 : 0;
  }
};

// An angle if `size` is 1, a quaternion if it is 4, and otherwise nothing.
struct Rotation {
  int size = 0;
  Vec4 numbers;
};

// These two mean what the messages Blend and Transform do.
struct Fade {
  double start_ms = 0;
  double duration_ms = 0;
  Vec4 offset;
  Rotation turn;
};

// How much of a blend is left, from 1 to 0, and the change of that. That is per second of a time
// that runs at `rate`, so while that stands still, the fading is left out of it.
struct FadeWeight {
  double weight;
  double per_second;
};
[[nodiscard]] inline FadeWeight WeightOf(const Fade& blend, double server_ms, double rate) {
  const double t = std::clamp((server_ms - blend.start_ms) / blend.duration_ms, 0.0, 1.0);
  constexpr double kSlowestRate = 1e-9;
  return {1 - t * t * (3 - 2 * t),
          rate < kSlowestRate ? 0 : -6 * t * (1 - t) / blend.duration_ms * 1000 / rate};
}

// The same angle, above -pi and up to pi.
[[nodiscard]] double WrappedAngle(double angle);

struct Transform {
  std::optional<double> scale;
  Rotation rotation;
  Vec4 translation;
};

// The blend that makes the reading `now` into `before` at `start_ms`. Nothing if they are the same,
// or too far apart for a double.
[[nodiscard]] std::optional<Fade> BlendBetween(ValueForm form, const Reading& before,
                                               const Reading& now, double start_ms,
                                               double duration_ms);

// Adds what is left of `blend` at `server_ms`. MoverColumns::Blend takes the same steps.
void ApplyBlend(ValueForm form, const Fade& blend, double server_ms, double rate, Reading& reading);

void ApplyTransform(ValueForm form, const Transform& transform, Reading& reading);

}  // namespace curvecast::internal
