#include "curvecast/core/world/playback/roster_cache.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/world/assets/compiled_asset.h"

namespace curvecast {

PrefixRosters::PrefixRosters(const SnapshotPtr& snapshot, std::string_view under)
    : content(snapshot),
      prefix(under),
      movers(MoversUnder(*snapshot, under)),
      rosters(movers, movers, movers, movers) {
  for (const Entry* mover : movers) {
    if (!mover->Compiled()) {
      complete = false;
      continue;
    }
    const int count = (*mover->Compiled())->dimensions();
    if (std::ranges::find(dimensions, count) == dimensions.end()) dimensions.push_back(count);
  }
}

std::shared_ptr<const PrefixRosters> RosterCache::Find(const SnapshotPtr& snapshot,
                                                       std::string_view prefix) {
  // Around a reload, callers ask for the revisions on both sides of it.
  const size_t hash = std::hash<std::string_view>()(prefix) + snapshot->revision() % 2;
  auto& slot = slots_[hash % slots_.size()];
  auto found = slot.Load();
  if (found && found->prefix == prefix && found->content.lock() == snapshot) return found;
  found = std::make_shared<PrefixRosters>(snapshot, prefix);
  slot.Store(found);
  return found;
}

}  // namespace curvecast
