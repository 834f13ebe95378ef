#pragma once

#include <string>
#include <vector>

#include "curvecast/client/cli/folder/workspace.h"

namespace curvecast::cli {

struct PullOptions {
  // Settle conflicts for the live version, and bring back assets that were deleted from the folder.
  bool force = false;
  bool dry_run = false;
};

// What a pull did to one asset of the folder.
struct Pulled {
  std::string name;
  // "added", "changed" or "deleted".
  std::string kind;
  // From the folder's root.
  std::string file;
};

// Writes live edits into the folder's asset JSON, and new assets into new files. What cannot be
// written goes into `findings`. Fails if the folder, the server or the ledger cannot be reached.
[[nodiscard]] Result<std::vector<Pulled>> Pull(Workspace& workspace, const PullOptions& options,
                                               Findings& findings);

}  // namespace curvecast::cli
