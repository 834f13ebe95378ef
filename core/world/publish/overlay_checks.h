#pragma once

// The rules for publishing an overlay's assets. No shared edit is refused for an overlay's sake.

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// Fails unless `spec` may have the `overlay` that it has, which may be none.
[[nodiscard]] Result<> CheckOverlayPut(const v1::Asset& spec, const Snapshot& base);

// Fails if the step puts an overlay's asset that does not compile in that overlay, or if its change
// to an overlay breaks an asset that worked there. The error starts with the changed asset's name.
[[nodiscard]] Result<> CheckOverlays(const SnapshotPtr& before, const SnapshotPtr& after);

}  // namespace curvecast
