#include "curvecast/core/motion/pacing.h"

#include <cmath>

namespace curvecast {

bool HasEnded(const Pacing& pacing, double time_ms) {
  return std::isfinite(pacing.passes) &&
         time_ms - pacing.start_ms >= pacing.passes * pacing.pass_ms;
}

double CarryOver(const Pacing& from, const Pacing& to, double time_ms) {
  if (from == to) return time_ms;
  const double played_ms = time_ms - from.start_ms;
  if (played_ms <= 0) return to.start_ms + played_ms;
  if (HasEnded(from, time_ms)) {
    const double rested_ms = to.passes > from.passes ? 0 : played_ms - from.passes * from.pass_ms;
    return to.start_ms + from.passes * to.pass_ms + rested_ms;
  }
  const double carried_ms = played_ms / from.pass_ms * to.pass_ms;
  // A pass that took no time has no progress to keep.
  return to.start_ms + (std::isfinite(carried_ms) ? carried_ms : 0);
}

}  // namespace curvecast
