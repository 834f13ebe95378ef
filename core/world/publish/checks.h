#pragma once

// The rules that a publish must keep, apart from those of each asset.

#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// Its names, texts and lead, and that it knows of no field that this version does not.
[[nodiscard]] Result<> CheckRequest(const v1::PublishRequest& publish);

// Fails with kAborted unless `base` is as the publish expects.
[[nodiscard]] Result<> CheckExpectations(const Snapshot& base, const v1::PublishRequest& publish);

// As CheckReferencesOf, for the assets that refer to what the step deletes, or turns into another
// kind.
[[nodiscard]] Result<> CheckReferrers(const Snapshot& before, const Snapshot& after);

}  // namespace curvecast
