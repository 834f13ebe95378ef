#include "curvecast/core/motion/internal/pacing.h"

#include <algorithm>
#include <cmath>

namespace curvecast::internal {
namespace {

using Knot = Pacing::Knot;

std::vector<Knot> KnotsOf(const Pacing& pacing) {
  std::vector<Knot> knots = {{0, 0}};
  knots.insert(knots.end(), pacing.knots.begin(), pacing.knots.end());
  knots.push_back({pacing.pass_ms, 1});
  return knots;
}

// Where `x` lies from `a` to `b`, as 0 to 1.
double Between(double a, double b, double x) { return b > a ? (x - a) / (b - a) : 0; }

bool Waits(const std::vector<Knot>& knots, size_t leg) {
  return knots[leg - 1].share == knots[leg].share;
}

}  // namespace

double SameShare(const Pacing& from, const Pacing& to, double time_ms) {
  const std::vector<Knot> was = KnotsOf(from);
  const std::vector<Knot> is = KnotsOf(to);
  size_t leg = 1;
  while (leg + 1 < was.size() && was[leg].time_ms <= time_ms) ++leg;
  double t = Between(was[leg - 1].time_ms, was[leg].time_ms, time_ms);

  bool same_legs = was.size() == is.size();
  for (size_t i = 1; same_legs && i < was.size(); ++i) same_legs = Waits(was, i) == Waits(is, i);
  if (!same_legs) {
    const double share = was[leg - 1].share + (was[leg].share - was[leg - 1].share) * t;
    for (leg = 1; leg + 1 < is.size() && is[leg].share < share;) ++leg;
    t = Between(is[leg - 1].share, is[leg].share, share);
  }
  return is[leg - 1].time_ms + (is[leg].time_ms - is[leg - 1].time_ms) * t;
}

bool IsReturning(const Pacing& pacing, double lap) {
  return pacing.returns && lap * 0.5 != std::floor(lap * 0.5);
}

double CarryOver(const Pacing& from, const Pacing& to, double time_ms) {
  if (from == to) return time_ms;
  const double played_ms = time_ms - from.start_ms;
  if (played_ms <= 0) return to.start_ms + played_ms;
  if (HasEnded(from, time_ms)) {
    const double rested_ms = to.passes > from.passes ? 0 : played_ms - from.passes * from.pass_ms;
    return to.start_ms + from.passes * to.pass_ms + rested_ms;
  }
  double lap = std::floor(played_ms / from.pass_ms);
  // A pass that took no time has no progress to keep.
  if (!std::isfinite(lap * to.pass_ms)) return to.start_ms;
  const double in_pass_ms = std::clamp(played_ms - lap * from.pass_ms, 0.0, from.pass_ms);
  const bool was_returning = IsReturning(from, lap);
  const double was_ms = was_returning ? from.pass_ms - in_pass_ms : in_pass_ms;
  const double place_ms =
      to.keeps_time ? std::min(was_ms, to.pass_ms) : SameShare(from, to, was_ms);
  // A loop that becomes a ping-pong must not find itself on the way back.
  if (!was_returning && IsReturning(to, lap)) lap -= 1;
  return to.start_ms + lap * to.pass_ms + (IsReturning(to, lap) ? to.pass_ms - place_ms : place_ms);
}

}  // namespace curvecast::internal
