#pragma once

#include "curvecast/core/motion/internal/carry.h"
#include "curvecast/core/motion/internal/playhead.h"

namespace curvecast::internal {

// The phase that puts a mover, played by `after`, where `before` shows it at the same instant.
// `after` holds the phase that it would otherwise have.
[[nodiscard]] double KeptPhase(const Carry& carry, const Playhead& before, const Playhead& after);

// The same for an instance of a track or a frame track, which keeps its share of the pass.
[[nodiscard]] double KeptPhase(const Pacing& from, const Pacing& to, const Playhead& before,
                               const Playhead& after);

}  // namespace curvecast::internal
