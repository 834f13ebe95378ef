#pragma once

#include "curvecast/core/world/assets/mover_asset.h"

namespace curvecast {

// The fields of `message` that need neither its path nor its progress track.
[[nodiscard]] MoverSpec TimingOf(const v1::Mover& message);

// Adds a wait at each place of a marker of this name.
void AddStopsAtMarker(const PathAsset& path, const std::string& name, double wait_ms,
                      std::vector<Stop>& stops);

// A mover on `path`, with that path's markers.
[[nodiscard]] Result<MoverPtr> MoverOn(const PathPtr& path, MoverSpec spec);

extern const AssetKind kMoverKind;

}  // namespace curvecast
