#include "curvecast/core/motion/internal/crossing.h"

namespace curvecast::internal {
namespace {

double PhaseFor(double asset_ms, Playhead head) {
  if (asset_ms == head.AssetMs()) return head.phase_ms;
  head.phase_ms = 0;
  return asset_ms - head.AssetMs();
}

}  // namespace

double KeptPhase(const Carry& carry, const Playhead& before, const Playhead& after) {
  const double old_ms = before.AssetMs();
  return PhaseFor(carry.At(old_ms, after.AssetMs() - after.phase_ms), after);
}

double KeptPhase(const Pacing& from, const Pacing& to, const Playhead& before,
                 const Playhead& after) {
  return PhaseFor(CarryOver(from, to, before.AssetMs()), after);
}

}  // namespace curvecast::internal
