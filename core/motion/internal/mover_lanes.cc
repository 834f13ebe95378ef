#include "curvecast/core/motion/internal/mover_lanes.h"

#include <algorithm>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/core/math/internal/remainder.h"
#include "curvecast/core/math/internal/series_terms.h"

// Highway compiles this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvecast/core/motion/internal/mover_lanes.cc"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/highway.h>

#include "curvecast/core/math/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace curvecast::internal::HWY_NAMESPACE {

// Up to here, a count of laps has 26 bits, so its product with half a double's bits is exact.
constexpr double kMostLaps = 0x1p26;

// dividend - whole * divisor, exactly, where `whole` is their quotient rounded down.
HWY_INLINE Lanes Rest(Lanes dividend, Lanes divisor, Lanes whole) {
  const Lanes scaled = divisor * All(internal::kSplitFactor);
  const Lanes high = scaled - (scaled - divisor);
  return (dividend - whole * high) - whole * (divisor - high);
}

// Itinerary::At and Spline::NormalizeDistance, for a mover that is under way.
void AdvanceLanes(const MoverTimings& timings, size_t first, double clock_ms,
                  const double* phases_ms, const internal::ArcTable& arc, MoverBlock& block) {
  const Lanes zero = All(0);
  const Lanes length = All(arc.length());
  const Lanes lap_length = arc.closed() ? length : zero;
  for (size_t i = 0; i < block.size; i += kLanes) {
    const size_t at = first + i;
    const Lanes phase_ms = hn::LoadU(kTag, phases_ms + at);
    const Lanes played_ms = (All(clock_ms) + phase_ms) - Get(timings.start_ms, at);
    const Lanes pass_ms = Get(timings.pass_ms, at);
    const Lanes passes = Get(timings.passes, at);
    const Lanes lap = hn::Floor(played_ms / pass_ms);
    const Lanes rest_ms = Rest(played_ms, pass_ms, lap);
    auto usual = hn::And(played_ms > zero, played_ms < passes * pass_ms);
    usual = hn::And(usual, lap < hn::Min(passes, All(kMostLaps)));
    // The division may have rounded up to the next lap.
    usual = hn::And(usual, rest_ms > zero);

    const Lanes half_laps = lap * All(0.5) * Get(timings.returns, at);
    const auto returning = half_laps > hn::Floor(half_laps);
    const Lanes in_pass_ms = hn::IfThenElse(returning, pass_ms - rest_ms, rest_ms);
    Put(hn::IfThenElseZero(usual, in_pass_ms), block.in_pass_ms, i);
    const Lanes share = in_pass_ms / pass_ms;
    const Lanes coordinate = Get(timings.from, at) + Get(timings.span, at) * share;
    const Lanes shifted = coordinate + Get(timings.shift, at);
    const Lanes distance = shifted - hn::IfThenElseZero(shifted > length, lap_length);
    usual = hn::And(hn::And(usual, share < All(1)), hn::And(distance > zero, distance < length));

    const Lanes forward_speed = Get(timings.speed, at);
    const Lanes speed = hn::IfThenElse(returning, hn::Neg(forward_speed), forward_speed);
    Put(hn::IfThenElseZero(usual, distance), block.distance, i);
    Put(coordinate, block.coordinate, i);
    Put(speed, block.speed, i);
    Put(lap, block.lap, i);
    Put(hn::IfThenElse(speed < zero, All(-1), All(1)), block.way, i);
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
  const Lanes series = Horner(kAtanTerms, square);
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
void FaceLanes(int dimensions, double spline_length, MoverBlock& block) {
  // No segment is longer than the spline.
  const Lanes slow = All(std::max(2 * internal::kSlow * spline_length, 0x1p-400));
  const size_t size = block.size;
  for (size_t i = 0; i < size; i += kLanes) {
    Lanes square = All(0);
    for (int axis = 0; axis < dimensions; ++axis) {
      const Lanes part = Get(block.along[axis], i);
      square = square + part * part;
    }
    const Lanes magnitude = hn::Sqrt(square);
    const auto usual = hn::And(magnitude > slow, magnitude < All(0x1p400));
    Put(hn::IfThenElseZero(usual, Get(block.distance, i)), block.distance, i);
    const auto descending = Get(block.way, i) < All(0);
    for (int axis = 0; axis < dimensions; ++axis) {
      const Lanes part = Get(block.along[axis], i) / magnitude;
      Put(part, block.along[axis], i);
      Put(hn::IfThenElse(descending, All(0) - part, part), block.direction[axis], i);
    }
  }
  for (size_t i = 0; dimensions == 2 && i < size; i += kLanes) {
    Put(Heading(Get(block.direction[0], i), Get(block.direction[1], i)), block.heading, i);
  }
}

}  // namespace curvecast::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvecast::internal {

HWY_EXPORT(AdvanceLanes);
HWY_EXPORT(FaceLanes);

void Advance(const MoverTimings& timings, size_t first, double clock_ms, const double* phases_ms,
             const internal::ArcTable& arc, MoverBlock& block) {
  HWY_DYNAMIC_DISPATCH(AdvanceLanes)(timings, first, clock_ms, phases_ms, arc, block);
}

void Face(int dimensions, double spline_length, MoverBlock& block) {
  HWY_DYNAMIC_DISPATCH(FaceLanes)(dimensions, spline_length, block);
}

}  // namespace curvecast::internal
#endif
