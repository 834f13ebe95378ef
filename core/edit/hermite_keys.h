#pragma once

// Turns an interval of a track into kHermite keys of the same shape, and splits those. Each
// interval is the one from key `index`, and lasts.

#include "curvecast/core/edit/key_edit.h"

namespace curvecast::internal {

// For the kCubic intervals among those from `indices`, all as they were before any has changed.
void FreezeCubics(EditedTrack& track, std::span<const size_t> indices);

// For a kEased interval, which gets a key at `time_ms` and as many more as it needs. Returns how
// far the result was found to be from it.
[[nodiscard]] double FreezeEase(EditedTrack& track, size_t index, double time_ms);

// Adds a key at `time_ms`, within a kHermite interval. Handles that cross in time may need a second
// key, which is added only if `exact`.
void SplitHermite(Keys& keys, size_t index, double time_ms, bool exact);

}  // namespace curvecast::internal
