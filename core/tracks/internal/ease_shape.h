#pragma once

// What an Ease is made of, for its scalar and its vector code.

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/ease.h"

namespace curvecast::internal {

// An Ease is a family and a side, in the order of these two.
enum class Family { kQuad, kCubic, kQuart, kQuint, kSine, kExpo, kCirc, kBack, kElastic, kBounce };
enum class Side { kIn, kOut, kInOut };

constexpr Family FamilyOf(Ease ease) { return static_cast<Family>(static_cast<int>(ease) / 3); }
constexpr Side SideOf(Ease ease) { return static_cast<Side>(static_cast<int>(ease) % 3); }

constexpr double BackOvershoot(Side side) {
  return side == Side::kInOut ? 1.70158 * 1.525 : 1.70158;
}

// Radians per unit of t.
constexpr double ElasticFrequency(Side side) {
  return 2 * kPi / (side == Side::kInOut ? 0.45 : 0.3);
}

// A fall and three bounces, each a quarter as high as the one before, take so long.
inline constexpr double kBounceSpan = 2.75;

struct BounceParabola {
  double start;
  double apex_time;
  double apex;
};
inline constexpr BounceParabola kBounces[] = {
    {0, 0, 0}, {1, 1.5, 0.75}, {2, 2.25, 0.9375}, {2.5, 2.625, 0.984375}};

}  // namespace curvecast::internal
