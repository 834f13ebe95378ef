#pragma once

#include <utility>

namespace curvecast {

// Robert Penner's easing curves. Back overshoots by the usual 1.70158 (times 1.525 in-out), elastic
// has a period of 0.3 (0.45 in-out), and expo is 2^(10(t - 1)).
// clang-format off
enum class Ease {
  kQuadIn, kQuadOut, kQuadInOut,
  kCubicIn, kCubicOut, kCubicInOut,
  kQuartIn, kQuartOut, kQuartInOut,
  kQuintIn, kQuintOut, kQuintInOut,
  kSineIn, kSineOut, kSineInOut,
  kExpoIn, kExpoOut, kExpoInOut,
  kCircIn, kCircOut, kCircInOut,
  kBackIn, kBackOut, kBackInOut,
  kElasticIn, kElasticOut, kElasticInOut,
  kBounceIn, kBounceOut, kBounceInOut,
};
// clang-format on

// The easings are numbered from 0 to kEaseCount - 1.
inline constexpr int kEaseCount = static_cast<int>(Ease::kBounceInOut) + 1;

// The progress at `t`, which runs from 0 to 1. Exactly 0 up to t = 0 and for NaN, and exactly 1
// from t = 1 on.
[[nodiscard]] double Eased(Ease ease, double t);

// The derivative of Eased by `t`: one-sided at 0 and 1, and 0 outside them and for NaN. Where a
// circ curve stands upright it is kSteepestEase, so it is always finite.
[[nodiscard]] double EaseRate(Ease ease, double t);

inline constexpr double kSteepestEase = 1000;

// The least and the greatest progress: 0 and 1, but for back and elastic, which overshoot.
[[nodiscard]] std::pair<double, double> EaseBounds(Ease ease);

}  // namespace curvecast
