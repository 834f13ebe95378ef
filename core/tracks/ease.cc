#include "curvecast/core/tracks/ease.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/internal/ease_shape.h"

namespace curvecast {
namespace {

using internal::BackOvershoot;
using internal::ElasticFrequency;
using internal::Family;
using internal::FamilyOf;
using internal::kBounceSpan;
using internal::Side;
using internal::SideOf;

// A place on one parabola of a bounce.
struct Bounce {
  double from_apex;
  double apex;
};

Bounce BounceAt(double t) {
  const double x = kBounceSpan * t;
  const auto& bounce = internal::kBounces[static_cast<int>(x >= internal::kBounces[1].start) +
                                          static_cast<int>(x >= internal::kBounces[2].start) +
                                          static_cast<int>(x >= internal::kBounces[3].start)];
  return {x - bounce.apex_time, bounce.apex};
}

double BounceOut(double t) {
  const Bounce bounce = BounceAt(t);
  return bounce.from_apex * bounce.from_apex + bounce.apex;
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
      return t * t * (t + BackOvershoot(SideOf(ease)) * (t - 1));
    case Family::kElastic:
      return Exp2(10 * (t - 1)) * Cos(ElasticFrequency(SideOf(ease)) * (t - 1));
    case Family::kBounce:
      return 1 - BounceOut(1 - t);
  }
  return t;
}

// The derivative of In, for `t` from 0 to 1.
double InRate(Ease ease, double t) {
  constexpr double kGrowth = 10 * std::numbers::ln2;
  switch (FamilyOf(ease)) {
    case Family::kQuad:
      return 2 * t;
    case Family::kCubic:
      return 3 * t * t;
    case Family::kQuart:
      return 4 * t * t * t;
    case Family::kQuint:
      return 5 * (t * t) * (t * t);
    case Family::kSine:
      return (kPi / 2) * Sin(t * (kPi / 2));
    case Family::kExpo:
      return kGrowth * Exp2(10 * (t - 1));
    case Family::kCirc:
      return t / std::max(std::sqrt((1 - t) * (1 + t)), t / kSteepestEase);
    case Family::kBack:
      return t * (3 * t + BackOvershoot(SideOf(ease)) * (3 * t - 2));
    case Family::kElastic: {
      const double frequency = ElasticFrequency(SideOf(ease));
      const double phase = frequency * (t - 1);
      return Exp2(10 * (t - 1)) * (kGrowth * Cos(phase) - frequency * Sin(phase));
    }
    case Family::kBounce:
      return 2 * kBounceSpan * BounceAt(1 - t).from_apex;
  }
  return 1;
}

// How far In dips below 0, found where its derivative vanishes.
double Dip(Ease ease) {
  if (FamilyOf(ease) == Family::kBack) {
    const double overshoot = BackOvershoot(SideOf(ease));
    return -In(ease, 2 * overshoot / (3 * (overshoot + 1)));
  }
  if (FamilyOf(ease) == Family::kElastic) {
    // The swings grow, so the last trough is the deepest.
    const double frequency = ElasticFrequency(SideOf(ease));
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

double EaseRate(Ease ease, double t) {
  if (!(t >= 0 && t <= 1)) return 0;
  if (SideOf(ease) == Side::kIn) return InRate(ease, t);
  if (SideOf(ease) == Side::kOut) return InRate(ease, 1 - t);
  return InRate(ease, t < 0.5 ? 2 * t : 2 - 2 * t);
}

std::pair<double, double> EaseBounds(Ease ease) {
  const double dip = Dip(ease);
  if (dip == 0) return {0, 1};
  if (SideOf(ease) == Side::kIn) return {-dip, 1};
  if (SideOf(ease) == Side::kOut) return {0, 1 + dip};
  return {-dip / 2, 1 + dip / 2};
}

}  // namespace curvecast
