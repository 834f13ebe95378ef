#pragma once

#include <span>
#include <string>
#include <vector>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast::cli {

// A catalog of `own`, of the stored assets `names`, and of all that these are built on, from one
// revision. One of `own` hides a stored asset of its name.
[[nodiscard]] Result<SnapshotPtr> LocalCopy(const Source& source, std::span<const v1::Asset> own,
                                            const std::vector<std::string>& names,
                                            v1::Moment moment);

}  // namespace curvecast::cli
