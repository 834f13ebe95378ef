#pragma once

// The rules that a publish must keep, apart from those of each asset.

#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// Its names, texts and lead, and that it knows of no field that this version does not.
[[nodiscard]] Result<> CheckRequest(const v1::PublishRequest& publish);

// Fails with kAborted unless `base` is as the publish expects.
[[nodiscard]] Result<> CheckExpectations(const Snapshot& base, const v1::PublishRequest& publish);

// Fails with kFailedPrecondition if a change that made `after` from `before` leaves a reference
// dangling, or pointing at the wrong kind of asset.
[[nodiscard]] Result<> CheckReferences(const Snapshot& before, const Snapshot& after);

}  // namespace curvecast
