#include "curvecast/core/world/roster_cache.h"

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
  RosterCache* const cache = snapshot->rosters();
  if (cache == nullptr) return std::make_shared<PrefixRosters>(snapshot, prefix);
  // Around a reload, callers ask for the revisions on both sides of it.
  const size_t hash = std::hash<std::string_view>()(prefix) + snapshot->revision() % 2;
  auto& slot = cache->slots_[hash % cache->slots_.size()];
  std::unique_lock lock(slot.mutex);
  auto found = slot.rosters;
  lock.unlock();
  if (found && found->prefix == prefix && found->content.lock() == snapshot) return found;
  found = std::make_shared<PrefixRosters>(snapshot, prefix);
  lock.lock();
  // Freeing the old ones takes a while, so that waits until the slot is unlocked.
  const auto old = std::exchange(slot.rosters, found);
  lock.unlock();
  return found;
}

}  // namespace curvecast
