#pragma once

#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

// What a publish asks for on behalf of the movers and tracks that it changes.
struct Continuity {
  double blend_ms = 0;
  bool restart = false;
};

// The state that carries an asset on from `old` without a jump, where `entry` takes its place. The
// scene is at the instant of effect, and has the clocks as they are from then on, so that a seek in
// the same publish still jumps.
[[nodiscard]] v1::AssetState CarryOn(const Entry& old, const Entry& entry, const Scene& scene,
                                     const Continuity& continuity);

}  // namespace curvecast
