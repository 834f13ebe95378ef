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

}  // namespace curvecast
