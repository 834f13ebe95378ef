#pragma once

#include <string>

#include "curvecast/client/cli/input/asset_files.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

struct PutOptions {
  // All of the publish but its assets. A name in `expected_revisions` is one whose live version the
  // user has seen, so it may be replaced whoever made it.
  v1::PublishRequest header;
  // The address that the client calls.
  std::string server;
  // Whether the header's author is only the login name.
  bool author_is_login = true;
  // Replace the live edits of others.
  bool force = false;
};

// Publishes the assets of `files` as one revision. If that would replace another author's live
// edit, even one made during the call, it publishes nothing, and the error names each such edit.
[[nodiscard]] Result<v1::PublishResponse> PutFiles(const Client& client, const AssetFiles& files,
                                                   const PutOptions& options);

}  // namespace curvecast::cli
