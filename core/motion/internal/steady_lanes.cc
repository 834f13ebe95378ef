#include "curvecast/core/motion/internal/steady_lanes.h"

#include <algorithm>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/math/internal/atan_terms.h"
#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/math/internal/remainder.h"

// Highway compiles this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/motion/internal/steady_lanes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, kPadding>;
using Lanes = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

HWY_INLINE Lanes All(double number) { return hn::Set(kTag, number); }

// Up to here, a count of laps has 26 bits, so its product with half a double's bits is exact.
constexpr double kMostLaps = 0x1p26;

// dividend - whole * divisor, exactly, where `whole` is their quotient rounded down.
HWY_INLINE Lanes Rest(Lanes dividend, Lanes divisor, Lanes whole) {
  const Lanes scaled = divisor * All(internal::kSplitFactor);
  const Lanes high = scaled - (scaled - divisor);
  return (dividend - whole * high) - whole * (divisor - high);
}

// Itinerary::At and Spline::NormalizeDistance, for a mover that is under way.
void AdvanceLanes(const SteadyTimings& timings, size_t first, double clock_ms,
                  const double* phases_ms, const internal::ArcTable& arc, SteadyBlock& block) {
  const Lanes zero = All(0);
  const Lanes length = All(arc.length());
  const Lanes lap_length = arc.closed() ? length : zero;
  for (size_t i = 0; i < block.size; i += kLanes) {
    const size_t at = first + i;
    const Lanes phase_ms = hn::LoadU(kTag, phases_ms + at);
    const Lanes played_ms = (All(clock_ms) + phase_ms) - hn::LoadU(kTag, &timings.start_ms[at]);
    const Lanes pass_ms = hn::LoadU(kTag, &timings.pass_ms[at]);
    const Lanes passes = hn::LoadU(kTag, &timings.passes[at]);
    const Lanes lap = hn::Floor(played_ms / pass_ms);
    const Lanes rest_ms = Rest(played_ms, pass_ms, lap);
    auto usual = hn::And(played_ms > zero, played_ms < passes * pass_ms);
    usual = hn::And(usual, lap < hn::Min(passes, All(kMostLaps)));
    // The division may have rounded up to the next lap.
    usual = hn::And(usual, rest_ms > zero);

    const Lanes half_laps = lap * All(0.5) * hn::LoadU(kTag, &timings.returns[at]);
    const auto returning = half_laps > hn::Floor(half_laps);
    const Lanes share = hn::IfThenElse(returning, pass_ms - rest_ms, rest_ms) / pass_ms;
    const Lanes coordinate =
        (hn::LoadU(kTag, &timings.from[at]) + hn::LoadU(kTag, &timings.span[at]) * share) +
        hn::LoadU(kTag, &timings.shift[at]);
    const Lanes distance = coordinate - hn::IfThenElseZero(coordinate > length, lap_length);
    usual = hn::And(hn::And(usual, share < All(1)), hn::And(distance > zero, distance < length));

    const Lanes speed = hn::LoadU(kTag, &timings.speed[at]);
    hn::Store(hn::IfThenElseZero(usual, distance), kTag, &block.distance[i]);
    hn::Store(hn::IfThenElse(returning, hn::Neg(speed), speed), kTag, &block.speed[i]);
  }
}

// HeadingOf a unit vector.
HWY_INLINE Lanes Heading(Lanes x, Lanes y) {
  const Lanes run = hn::Abs(x);
  const Lanes rise = hn::Abs(y);
  const Lanes slope = hn::Min(rise, run) / hn::Max(rise, run);
  const Lanes quarters = hn::Floor(slope * All(4) + All(0.5));
  const Lanes anchor = quarters * All(0.25);
  const Lanes rest = (slope - anchor) / (All(1) + slope * anchor);
  const Lanes square = rest * rest;
  Lanes series = All(internal::kAtanTerms.back());
  HWY_UNROLL(8)
  for (size_t i = internal::kAtanTerms.size() - 1; i > 0; --i) {
    series = series * square + All(internal::kAtanTerms[i - 1]);
  }
  Lanes angle = All(0);
  HWY_UNROLL(4)
  for (int k = 1; k <= 4; ++k) {
    angle = hn::IfThenElse(quarters == All(k), All(internal::kAtanOfQuarters[k]), angle);
  }
  // On a diagonal this is pi / 4 as it stands.
  angle = angle + (rest - rest * square * series);
  angle = hn::IfThenElse(rise > run, All(kPi / 2) - angle, angle);
  angle = hn::IfThenElse(x < All(0), All(kPi) - angle, angle);
  return hn::IfThenElse(y < All(0), hn::Neg(angle), angle);
}

// Spline::DirectionAt, where the spline is clearly moving and Magnitude does not rescale.
void FaceLanes(int dimensions, double spline_length, SteadyBlock& block) {
  // No segment is longer than the spline.
  const Lanes slow = All(std::max(2 * internal::kSlow * spline_length, 0x1p-400));
  const size_t size = block.size;
  for (size_t i = 0; i < size; i += kLanes) {
    Lanes square = All(0);
    for (int axis = 0; axis < dimensions; ++axis) {
      const Lanes part = hn::Load(kTag, &block.direction[axis][i]);
      square = square + part * part;
    }
    const Lanes magnitude = hn::Sqrt(square);
    const auto usual = hn::And(magnitude > slow, magnitude < All(0x1p400));
    hn::Store(hn::IfThenElseZero(usual, hn::Load(kTag, &block.distance[i])), kTag,
              &block.distance[i]);
    const auto descending = hn::Load(kTag, &block.speed[i]) < All(0);
    for (int axis = 0; axis < dimensions; ++axis) {
      double* const parts = &block.direction[axis][i];
      const Lanes part = hn::Load(kTag, parts) / magnitude;
      hn::Store(hn::IfThenElse(descending, All(0) - part, part), kTag, parts);
    }
  }
  for (size_t i = 0; dimensions == 2 && i < size; i += kLanes) {
    const Lanes x = hn::Load(kTag, &block.direction[0][i]);
    hn::Store(Heading(x, hn::Load(kTag, &block.direction[1][i])), kTag, &block.heading[i]);
  }
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(AdvanceLanes);
HWY_EXPORT(FaceLanes);

void Advance(const SteadyTimings& timings, size_t first, double clock_ms, const double* phases_ms,
             const internal::ArcTable& arc, SteadyBlock& block) {
  HWY_DYNAMIC_DISPATCH(AdvanceLanes)(timings, first, clock_ms, phases_ms, arc, block);
}

void Face(int dimensions, double spline_length, SteadyBlock& block) {
  HWY_DYNAMIC_DISPATCH(FaceLanes)(dimensions, spline_length, block);
}

}  // namespace curvecast::internal
#endif
