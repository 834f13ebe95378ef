#pragma once

#include "curvecast/client/cli/folder/workspace.h"

namespace curvecast::cli {

struct PushOptions {
  // The lead, author, note and dry run of the publish.
  v1::PublishRequest header;
  // Delete the assets that the folder had, and has no more.
  bool prune = false;
  // Overwrite live edits.
  bool force = false;
  // Apply the header's `restart` also to the movers that have not been edited.
  bool restart_all = false;
  // Set while watching. Saves that are not over are then left for a later push, and nothing is
  // pruned on the word of a folder that was replaced or emptied.
  const SaveWatcher* watcher = nullptr;
  // If it is not empty, the edits go to this overlay, and the shared assets stay as they are.
  std::string overlay;
};

// Publishes the folder's edits as one revision, without the files that are broken or refused and
// the assets that are in conflict, which go into `findings`. Fails if the folder or the server
// cannot be reached; calling it again is then safe.
[[nodiscard]] Result<v1::PublishResponse> Push(Workspace& workspace, const PushOptions& options,
                                               Findings& findings);

}  // namespace curvecast::cli
