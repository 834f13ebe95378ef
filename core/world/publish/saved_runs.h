#pragma once

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/saved_run.pb.h"

namespace curvecast {

// What must be kept of each run if the revisions below `oldest` are to go. `rollbacks` are the
// later revisions that brought one of those back. The history must have `runs`.
[[nodiscard]] Result<std::vector<v1::SavedRun>> RunsToSave(const History& history, uint64_t oldest,
                                                           std::span<const uint64_t> rollbacks);

}  // namespace curvecast
