#pragma once

#include "curvecast/client/cli/folder/push.h"

namespace curvecast::cli {

// One try at making the overlay hold the folder's edits: the assets that differ from the shared
// level, but for those that were edited only live. One that is no longer an edit leaves the
// overlay. Needs the ledger's lock. Fails as Push does, and with kAborted if it lost a race.
[[nodiscard]] Result<v1::PublishResponse> PushToOverlay(Workspace& workspace,
                                                        const PushOptions& options,
                                                        Findings& findings);

}  // namespace curvecast::cli
