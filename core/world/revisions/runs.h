#pragma once

// Which phase and blend an asset has in the run that a clock is in. A run begins when the clock is
// made or seeked, and an edit belongs to the runs that began before it.

#include <cstdint>
#include <memory>

#include "curvecast/core/world/revisions/entry.h"

namespace curvecast {

// Never null. It may point into an entry, without owning that.
using StatePtr = std::shared_ptr<const v1::AssetState>;

[[nodiscard]] inline StatePtr Unowned(const v1::AssetState& state) { return {StatePtr(), &state}; }

[[nodiscard]] inline bool BeganBefore(const Entry& clock, uint64_t edit) {
  return clock.stored().run() == 0 || clock.stored().run() < edit;
}

// The edit that worked out a mover's phases. 0 if no run has one from an edit.
[[nodiscard]] uint64_t PhaseOrigin(const Entry& asset);

// Whether it may have a phase or a blend under another clock than its own, from `server_ms` on.
[[nodiscard]] bool MayHaveRuns(const Entry& asset, double server_ms);

// Whether its state in this clock's run is one that belongs in StoredAsset.runs.
[[nodiscard]] bool BelongsInRuns(const Entry& asset, const Entry& clock, double server_ms);

// Its state in that run, as far as the entry holds it. That is the whole truth on a replica.
[[nodiscard]] const v1::AssetState& StateIn(const Entry& asset, const Entry& clock);

// Makes StateIn give `state` for the clock of this name. `own_clock` is the asset's.
void SetStateIn(v1::StoredAsset& asset, const std::string& own_clock, const std::string& clock,
                v1::AssetState state);

[[nodiscard]] inline bool IsAsAuthored(const v1::AssetState& state) {
  return state.phase_ms() == 0 && !state.has_blend();
}

}  // namespace curvecast
