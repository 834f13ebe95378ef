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

Result<std::shared_ptr<const PrefixRosters::States>> PrefixRosters::StatesIn(
    const History& history, const Scene& scene) const {
  const auto all = [&](auto& states, auto holds) {
    size_t i = 0;
    return std::apply([&](const auto&... roster) { return (holds(roster, states[i++]) && ...); },
                      rosters);
  };
  auto& slot = states_[std::hash<std::string>()(scene.clock) % states_.size()];
  auto found = slot.Load();
  const auto is_current = [&](const auto& roster, const RosterStates& states) {
    return roster.IsCurrent(scene, states);
  };
  if (found && all(*found, is_current)) return found;

  auto made = std::make_shared<States>();
  Result<> ok = history.PrepareStates(scene, movers);
  all(*made, [&](const auto& roster, RosterStates& states) {
    if (ok) ok = roster.Update(history, scene, states);
    return ok.has_value();
  });
  if (!ok) return Forward(ok);
  slot.Store(made);
  return made;
}

std::shared_ptr<const PrefixRosters> RosterCache::Find(const SnapshotPtr& snapshot,
                                                       std::string_view prefix) {
  // Around a reload, callers ask for the revisions on both sides of it.
  const size_t hash = std::hash<std::string_view>()(prefix) + snapshot->revision() % 2 +
                      (snapshot->overlay().empty() ? 0 : 2 + 2 * snapshot->overlay().size() % 32);
  auto& slot = slots_[hash % slots_.size()];
  auto found = slot.Load();
  if (found && found->prefix == prefix && found->content.lock() == snapshot) return found;
  found = std::make_shared<PrefixRosters>(snapshot, prefix);
  slot.Store(found);
  return found;
}

}  // namespace curvecast
