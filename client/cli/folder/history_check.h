#pragma once

#include <map>
#include <set>
#include <string>

#include "curvecast/client/cli/folder/ledger.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

struct LiveAsset {
  v1::StoredAsset stored;
  uint64_t fingerprint = 0;
};

// What a server holds under a folder's prefix.
struct LiveAssets {
  // The revision that was read, and the server time then.
  uint64_t revision = 0;
  double server_ms = 0;
  // The last revision that changed one of the assets.
  uint64_t last_change = 0;
  // By full name. All those that the ledger names are here, unless they do not exist.
  std::map<std::string, LiveAsset> assets;
};

// A live asset that differs from the agreed version is an edit of it only if the server's history
// holds that version. A restored backup or a new store may not, whatever its revision numbers say.
// So this fetches each such asset as it was when it was agreed, and brings `ledger` up to date:
//
// - A version that is still live gets this history's revisions.
// - A version that this history lacks is marked `in_other_history`. If there is no such asset now,
//   and there was none then, it is forgotten, so that a push fills a new store.
//
// Returns the names for which compaction has left no way to tell.
[[nodiscard]] Result<std::set<std::string>> CheckHistory(const Client& client,
                                                         const LiveAssets& live,
                                                         std::map<std::string, Agreed>& ledger);

}  // namespace curvecast::cli
