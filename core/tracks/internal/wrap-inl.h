// FoldBetween on Highway vectors, with the same bits. Included once for each target.

#if defined(CURVECAST_CORE_TRACKS_WRAP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CURVECAST_CORE_TRACKS_WRAP_INL_H
#undef CURVECAST_CORE_TRACKS_WRAP_INL_H
#else
#define CURVECAST_CORE_TRACKS_WRAP_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>

#include "curvecast/core/math/internal/remainder.h"
#include "curvecast/core/tracks/wrap.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename D>
HWY_INLINE hn::Vec<D> HighHalf(D d, hn::Vec<D> x) {
  const auto scaled = hn::Mul(x, hn::Set(d, internal::kSplitFactor));
  return hn::Sub(scaled, hn::Sub(scaled, x));
}

// Remainder, within the limits that remainder.h gives.
template <typename D>
HWY_INLINE hn::Vec<D> QuickRemainder(D d, hn::Vec<D> dividend, hn::Vec<D> divisor) {
  const auto whole = hn::Floor(hn::Div(dividend, divisor));
  const auto whole_high = HighHalf(d, whole);
  const auto whole_low = hn::Sub(whole, whole_high);
  const auto divisor_high = HighHalf(d, divisor);
  const auto divisor_low = hn::Sub(divisor, divisor_high);
  const auto product = hn::Mul(whole, divisor);
  auto error = hn::Sub(hn::Mul(whole_high, divisor_high), product);
  error = hn::Add(error, hn::Mul(whole_high, divisor_low));
  error = hn::Add(error, hn::Mul(whole_low, divisor_high));
  error = hn::Add(error, hn::Mul(whole_low, divisor_low));
  const auto rest = hn::Sub(hn::Sub(dividend, product), error);
  return hn::IfThenElse(hn::Lt(rest, hn::Zero(d)), hn::Add(rest, divisor), rest);
}

// FoldBetween for one wrap and one range, with what they share worked out once.
class Folder {
 public:
  Folder(Wrap wrap, double start, double end)
      : wrap_(wrap),
        start_(start),
        end_(end),
        span_(end - start),
        period_(wrap == Wrap::kPingPong ? 2 * span_ : span_),
        quick_limit_(internal::IsQuickDivisor(period_) ? period_ * internal::kMaxQuickQuotient : 0),
        short_of_span_(std::nextafter(span_, 0.0)),
        short_of_end_(std::nextafter(end, start)) {}

  // Folds one vector of times.
  template <typename D>
  HWY_INLINE hn::Vec<D> Fold(D d, const double* times) const {
    const auto time = hn::LoadU(d, times);
    const auto start = hn::Set(d, start_);
    const auto end = hn::Set(d, end_);
    // Not Min and Max, which treat NaN differently from target to target.
    const auto started = hn::Ge(time, start);
    if (wrap_ == Wrap::kClamp) {
      return hn::IfThenElse(started, hn::IfThenElse(hn::Lt(time, end), time, end), start);
    }
    const auto inside = hn::And(started, hn::Lt(time, end));
    if (hn::AllTrue(d, inside)) return time;

    const auto elapsed = hn::Sub(time, start);
    if (!hn::AllTrue(d, hn::Lt(hn::Abs(elapsed), hn::Set(d, quick_limit_)))) {
      return FoldEachLane(d, times);
    }
    const auto rest = QuickRemainder(d, hn::Abs(elapsed), hn::Set(d, period_));
    const auto outside = wrap_ == Wrap::kLoop ? Loop(d, elapsed, rest) : PingPong(d, rest);
    return hn::IfThenElse(inside, time, outside);
  }

 private:
  template <typename D>
  HWY_INLINE hn::Vec<D> Loop(D d, hn::Vec<D> elapsed, hn::Vec<D> rest) const {
    const auto backwards = hn::And(hn::Lt(elapsed, hn::Zero(d)), hn::Gt(rest, hn::Zero(d)));
    const auto from_end = hn::Min(hn::Sub(hn::Set(d, span_), rest), hn::Set(d, short_of_span_));
    const auto folded = hn::IfThenElse(backwards, from_end, rest);
    return hn::Min(hn::Add(hn::Set(d, start_), folded), hn::Set(d, short_of_end_));
  }

  template <typename D>
  HWY_INLINE hn::Vec<D> PingPong(D d, hn::Vec<D> rest) const {
    const auto span = hn::Set(d, span_);
    const auto end = hn::Set(d, end_);
    const auto returning = hn::Sub(span, hn::Sub(rest, span));
    const auto folded = hn::IfThenElse(hn::Gt(rest, span), returning, rest);
    const auto time = hn::Min(hn::Add(hn::Set(d, start_), folded), end);
    return hn::IfThenElse(hn::Eq(folded, span), end, time);
  }

  template <typename D>
  HWY_INLINE hn::Vec<D> FoldEachLane(D d, const double* times) const {
    HWY_ALIGN double folded[hn::MaxLanes(D())];
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      folded[lane] = FoldBetween(wrap_, times[lane], start_, end_);
    }
    return hn::Load(d, folded);
  }

  Wrap wrap_;
  double start_;
  double end_;
  double span_;
  double period_;
  double quick_limit_;  // QuickRemainder serves times that are nearer to the start than this.
  double short_of_span_;
  double short_of_end_;
};

}  // namespace curvecast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
