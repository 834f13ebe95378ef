#pragma once

#include <cmath>
#include <vector>

namespace curvecast::internal {

// How an animation's passes lie in time.
struct Pacing {
  // A time in a forward pass, and the share of the way that is behind it then.
  struct Knot {
    double time_ms;
    double share;

    friend bool operator==(const Knot&, const Knot&) = default;
  };

  // When the first begins.
  double start_ms = 0;
  double pass_ms = 0;
  // Infinite if there is no end.
  double passes = 1;
  // Whether every second pass runs backwards.
  bool returns = false;
  // Where a pass changes between moving and waiting, in order.
  std::vector<Knot> knots;
  // Whether an edit keeps the time in the pass, and not the share of it.
  bool keeps_time = false;

  friend bool operator==(const Pacing&, const Pacing&) = default;
};

// The time at which an animation paced by `to` is in the same pass, and as far along its way, as
// one paced by `from` is at `time_ms`. Before its start it is as long before the new start. One
// that has finished stays finished, unless there are now more passes: then it carries on from
// there.
[[nodiscard]] double CarryOver(const Pacing& from, const Pacing& to, double time_ms);

// The time in a forward pass of `to` that is as far along as `time_ms` is in one of `from`: in the
// same leg if both have the same legs.
[[nodiscard]] double SameShare(const Pacing& from, const Pacing& to, double time_ms);

// Whether it has finished by `time_ms`.
[[nodiscard]] inline bool HasEnded(const Pacing& pacing, double time_ms) {
  return std::isfinite(pacing.passes) &&
         time_ms - pacing.start_ms >= pacing.passes * pacing.pass_ms;
}

// Whether the pass after `lap` others runs backwards.
[[nodiscard]] bool IsReturning(const Pacing& pacing, double lap);

}  // namespace curvecast::internal
