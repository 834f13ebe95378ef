#pragma once

#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// The whole assets that the `replacements` of `publish` make, in order of name. They share their
// other items with those of `base`. The publish must have passed CheckRequest and
// CheckExpectations.
[[nodiscard]] Result<std::vector<AssetVersion>> Replaced(const Snapshot& base,
                                                         const v1::PublishRequest& publish);

// Fails with kResourceExhausted if they would grow an asset past `most_bytes`, so that it could no
// longer be put. It passes over any replacement that does not fit.
[[nodiscard]] Result<> CheckGrowth(const Snapshot& base, const v1::PublishRequest& publish,
                                   size_t most_bytes);

}  // namespace curvecast
