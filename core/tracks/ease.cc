#include "curvecast/core/tracks/ease.h"

#include <cmath>
#include <numbers>

#include "curvecast/core/math/elementary.h"

namespace curvecast {
namespace {

// An Ease is a family and a side, in the order of these two.
enum class Family { kQuad, kCubic, kQuart, kQuint, kSine, kExpo, kCirc, kBack, kElastic, kBounce };
enum class Side { kIn, kOut, kInOut };

Family FamilyOf(Ease ease) { return static_cast<Family>(static_cast<int>(ease) / 3); }
Side SideOf(Ease ease) { return static_cast<Side>(static_cast<int>(ease) % 3); }

double BackOvershoot(Ease ease) { return SideOf(ease) == Side::kInOut ? 1.70158 * 1.525 : 1.70158; }

// Radians per unit of t.
double ElasticFrequency(Ease ease) { return 2 * kPi / (SideOf(ease) == Side::kInOut ? 0.45 : 0.3); }

// A fall and three bounces, each a quarter as high as the one before.
double BounceOut(double t) {
  const double x = 2.75 * t;
  const auto arc = [x](double middle, double apex) { return (x - middle) * (x - middle) + apex; };
  if (x < 1) return arc(0, 0);
  if (x < 2) return arc(1.5, 0.75);
  if (x < 2.5) return arc(2.25, 0.9375);
  return arc(2.625, 0.984375);
}

// The curve that eases in. The other two sides are made of its mirror images.
double In(Ease ease, double t) {
  if (t >= 1) return 1;
  switch (FamilyOf(ease)) {
    case Family::kQuad:
      return t * t;
    case Family::kCubic:
      return t * t * t;
    case Family::kQuart:
      return (t * t) * (t * t);
    case Family::kQuint:
      return (t * t) * (t * t) * t;
    case Family::kSine:
      return 1 - Cos(t * (kPi / 2));
    case Family::kExpo:
      return Exp2(10 * (t - 1));
    case Family::kCirc:
      return 1 - std::sqrt((1 - t) * (1 + t));
    case Family::kBack:
      return t * t * (t + BackOvershoot(ease) * (t - 1));
    case Family::kElastic:
      return Exp2(10 * (t - 1)) * Cos(ElasticFrequency(ease) * (t - 1));
    case Family::kBounce:
      return 1 - BounceOut(1 - t);
  }
  return t;
}

// How far In dips below 0, found where its derivative vanishes.
double Dip(Ease ease) {
  if (FamilyOf(ease) == Family::kBack) {
    const double overshoot = BackOvershoot(ease);
    return -In(ease, 2 * overshoot / (3 * (overshoot + 1)));
  }
  if (FamilyOf(ease) == Family::kElastic) {
    // The swings grow, so the last trough is the deepest.
    const double frequency = ElasticFrequency(ease);
    const double phase = Atan2(10 * std::numbers::ln2, frequency) - kPi;
    return -In(ease, 1 + phase / frequency);
  }
  return 0;
}

}  // namespace

double Eased(Ease ease, double t) {
  if (!(t > 0)) return 0;
  if (t >= 1) return 1;
  if (SideOf(ease) == Side::kIn) return In(ease, t);
  if (SideOf(ease) == Side::kOut) return 1 - In(ease, 1 - t);
  return t < 0.5 ? In(ease, 2 * t) / 2 : 1 - In(ease, 2 - 2 * t) / 2;
}

std::pair<double, double> EaseBounds(Ease ease) {
  const double dip = Dip(ease);
  if (dip == 0) return {0, 1};
  if (SideOf(ease) == Side::kIn) return {-dip, 1};
  if (SideOf(ease) == Side::kOut) return {0, 1 + dip};
  return {-dip / 2, 1 + dip / 2};
}

}  // namespace curvecast
