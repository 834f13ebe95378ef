#include "curvecast/core/tracks/internal/shaped_lanes.h"

#include <limits>
#include <numbers>

#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/math/internal/series_terms.h"
#include "curvecast/core/tracks/internal/ease_shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/tracks/internal/shaped_lanes.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/math/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace {

// SinCos, for angles up to 1e6.
HWY_INLINE void SinCosLanes(Lanes angle, Lanes& sine, Lanes& cosine) {
  const Lanes turns = hn::Floor(angle * All(2 / kPi) + All(0.5));
  const Lanes x =
      ((angle - turns * All(kHalfPi[0])) - turns * All(kHalfPi[1])) - turns * All(kHalfPi[2]);
  const Lanes x2 = x * x;
  const Lanes odd = x - x * x2 * Horner(kSinTerms, x2);
  const Lanes even = All(1) - x2 * Horner(kCosTerms, x2);
  const Lanes halves = hn::Floor(turns * All(0.5));
  const LaneMask turned = turns > halves + halves;
  const LaneMask opposite = halves * All(0.5) > hn::Floor(halves * All(0.5));
  sine = hn::IfThenElse(turned, even, odd);
  cosine = hn::IfThenElse(turned, hn::Neg(odd), even);
  sine = hn::IfThenElse(opposite, hn::Neg(sine), sine);
  cosine = hn::IfThenElse(opposite, hn::Neg(cosine), cosine);
}

// Exp2, from -15 to 0.
HWY_INLINE Lanes Exp2Lanes(Lanes x) {
  Lanes whole = hn::Floor(x + All(0.5));
  Lanes power = Horner(kExpTerms, (x - whole) * All(std::numbers::ln2));
  for (int halvings = 8; halvings > 0; halvings /= 2) {
    const LaneMask is_due = hn::Ge(All(-halvings), whole);
    power = hn::IfThenElse(is_due, power * All(1.0 / (1 << halvings)), power);
    whole = hn::IfThenElse(is_due, whole + All(halvings), whole);
  }
  return power;
}

HWY_INLINE Lanes BounceIn(Lanes t) {
  const Lanes x = All(kBounceSpan) * (All(1) - t);
  Lanes height = All(0);
  for (const BounceParabola& bounce : kBounces) {
    const Lanes from_apex = x - All(bounce.apex_time);
    height =
        hn::IfThenElse(x < All(bounce.start), height, from_apex * from_apex + All(bounce.apex));
  }
  return All(1) - height;
}

// The curve that eases in, for `t` from 0 to 1.
HWY_INLINE Lanes EaseIn(Family family, Lanes t, LaneMask in_out) {
  const Lanes one = All(1);
  const auto by_side = [&](double (*constant)(Side)) HWY_ATTR {
    return hn::IfThenElse(in_out, All(constant(Side::kInOut)), All(constant(Side::kIn)));
  };
  switch (family) {
    case Family::kQuad:
      return t * t;
    case Family::kCubic:
      return t * t * t;
    case Family::kQuart:
      return (t * t) * (t * t);
    case Family::kQuint:
      return (t * t) * (t * t) * t;
    case Family::kCirc:
      return one - hn::Sqrt((one - t) * (one + t));
    case Family::kBack:
      return t * t * (t + by_side(BackOvershoot) * (t - one));
    case Family::kBounce:
      return BounceIn(t);
    default:
      break;
  }
  const Lanes growth = family == Family::kSine ? one : Exp2Lanes(All(10) * (t - one));
  if (family == Family::kExpo) return growth;
  Lanes sine;
  Lanes cosine;
  SinCosLanes(family == Family::kSine ? t * All(kPi / 2) : by_side(ElasticFrequency) * (t - one),
              sine, cosine);
  return family == Family::kSine ? one - cosine : growth * cosine;
}

// Eased, for the entries of one family.
void EaseLanes(Family family, ShapedBlock& block) {
  const Lanes one = All(1);
  for (size_t i = 0; i < block.size; i += kLanes) {
    const Lanes side = Get(block.shape, i) - All(3 * static_cast<int>(family));
    const LaneMask is_own = hn::And(side > All(-1), side < All(3));
    if (hn::AllFalse(kTag, is_own)) continue;
    const Lanes t = Get(block.fraction, i);
    const LaneMask in_out = side == All(static_cast<int>(Side::kInOut));
    const LaneMask mirrored =
        hn::Or(side == All(static_cast<int>(Side::kOut)), hn::And(in_out, hn::Ge(t, All(0.5))));
    const Lanes scale = hn::IfThenElse(in_out, All(2), one);
    const Lanes x = hn::IfThenElse(mirrored, scale - scale * t, scale * t);
    Lanes eased = hn::IfThenElse(x < one, EaseIn(family, x, in_out), one);
    eased = hn::IfThenElse(in_out, eased * All(0.5), eased);
    eased = hn::IfThenElse(t < one, hn::IfThenElse(mirrored, one - eased, eased), one);
    Put(hn::IfThenElse(is_own, eased, Get(block.progress, i)), block.progress, i);
  }
}

// Solve, for the weighted entries.
void SolveLanes(ShapedBlock& block) {
  const Lanes zero = All(0);
  const Lanes one = All(1);
  const Lanes two = All(2);
  const Lanes three = All(3);
  for (size_t i = 0; i < block.size; i += kLanes) {
    const LaneMask is_own = Get(block.shape, i) == All(ShapedBlock::kWeighted);
    const Lanes a = Get(block.leaving, i);
    const Lanes b = Get(block.arriving, i);
    const Lanes fraction = Get(block.fraction, i);
    const auto by_nearest = [&](Lanes start, Lanes middle, Lanes end) HWY_ATTR {
      return hn::IfThenElse(fraction < All(0.25), start,
                            hn::IfThenElse(fraction > All(0.75), end, middle));
    };
    const Lanes origin = by_nearest(zero, All(0.5), one);
    const Lanes constant =
        by_nearest(hn::Neg(fraction), All(0.375) * (a - b) + (All(0.5) - fraction), one - fraction);
    const Lanes linear = by_nearest(three * a, All(0.75) * ((one - a) + (one - b)), three * b);
    const Lanes quadratic = by_nearest(three * ((one - b) - two * a), All(1.5) * (b - a),
                                       three * (two * b - (one - a)));
    const Lanes cubic = three * (a + b) - two;

    Lanes low = zero - origin;
    Lanes high = one - origin;
    Lanes r = fraction - origin;
    LaneMask goes_on = is_own;
    for (int step = 0; step < kMostSolveSteps && !hn::AllFalse(kTag, goes_on); ++step) {
      const Lanes error = constant + (linear + (quadratic + cubic * r) * r) * r;
      low = hn::IfThenElse(error < zero, r, low);
      high = hn::IfThenElse(error < zero, high, r);
      const Lanes rate = linear + (two * quadratic + three * cubic * r) * r;
      const Lanes middle = low + (high - low) * All(0.5);
      const Lanes newton = hn::IfThenElse(rate > zero, r - error / rate, middle);
      const Lanes next = hn::IfThenElse(hn::And(newton > low, newton < high), newton, middle);
      const Lanes least_step = All(2 * std::numeric_limits<double>::epsilon()) * hn::Abs(r);
      goes_on = hn::And(goes_on, hn::And(hn::Abs(error) > zero, hn::Abs(newton - r) > least_step));
      goes_on = hn::And(goes_on, hn::Abs(next - r) > zero);
      r = hn::IfThenElse(goes_on, next, r);
    }
    Put(hn::IfThenElse(is_own, origin + r, Get(block.progress, i)), block.progress, i);
  }
}

void ProgressLanes(ShapedBlock& block) {
  for (size_t i = block.size; i % kLanes != 0; ++i) {
    block.fraction[i] = block.leaving[i] = block.arriving[i] = 0;
    block.shape[i] = ShapedBlock::kPlain;
  }
  for (size_t i = 0; i < block.size; i += kLanes) Put(Get(block.fraction, i), block.progress, i);
  for (int first = 0; first < kEaseCount; first += 3) {
    if ((block.shapes >> first & 7) != 0) EaseLanes(FamilyOf(static_cast<Ease>(first)), block);
  }
  if ((block.shapes >> ShapedBlock::kWeighted & 1) != 0) SolveLanes(block);
}

// Angles go across the rows, and then each row takes a vector across its four components.
void RotationLanes(const RotationRow* rows, size_t count) {
  HWY_ALIGN ShapedBlock::Row sines;
  HWY_ALIGN ShapedBlock::Row cosines;
  for (size_t i = 0; i < count; ++i) sines[i] = rows[i].piece->arc_angle() * rows[i].progress;
  for (size_t i = count; i % kLanes != 0; ++i) sines[i] = 0;
  for (size_t i = 0; i < count; i += kLanes) {
    Lanes sine;
    Lanes cosine;
    SinCosLanes(Get(sines, i), sine, cosine);
    Put(sine, sines, i);
    Put(cosine, cosines, i);
  }

  const hn::CappedTag<double, 4> d;
  for (size_t i = 0; i < count; ++i) {
    const Piece<Vec4>& piece = *rows[i].piece;
    Quaternion& out = *rows[i].out;
    const auto for_axes = [&](auto components) HWY_ATTR {
      for (int axis = 0; axis < 4; axis += static_cast<int>(hn::Lanes(d))) {
        hn::StoreU(components([&](const Vec4& v) HWY_ATTR { return hn::LoadU(d, &v.at[axis]); }), d,
                   &out.at[axis]);
      }
    };
    if (HWY_UNLIKELY(rows[i].fraction == 0)) {
      out = RotationAt(piece, nullptr, 0);
    } else if (!piece.is_cubic()) {
      for_axes([&](auto axes) HWY_ATTR {
        return axes(piece.value) * hn::Set(d, cosines[i]) +
               axes(piece.quadratic) * hn::Set(d, sines[i]);
      });
    } else {
      const auto s = hn::Set(d, rows[i].progress);
      for_axes([&](auto axes) HWY_ATTR {
        return axes(piece.value) +
               (axes(piece.linear) + (axes(piece.quadratic) + axes(piece.cubic) * s) * s) * s;
      });
      const double length = Length(out);
      if (HWY_LIKELY(DividesSafely(length))) {
        for_axes([&](auto axes) HWY_ATTR { return axes(out) / hn::Set(d, length); });
      } else {
        out = CubicRotation(piece, out);
      }
    }
  }
}

}  // namespace
}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(ProgressLanes);
HWY_EXPORT(RotationLanes);

void FindProgress(ShapedBlock& block) { HWY_DYNAMIC_DISPATCH(ProgressLanes)(block); }

void FindRotations(const RotationRow* rows, size_t count) {
  HWY_DYNAMIC_DISPATCH(RotationLanes)(rows, count);
}

}  // namespace curvecast::internal
#endif
