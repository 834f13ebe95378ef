#include "curvecast/core/world/playback/roster.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/playback/playback.h"

namespace curvecast {

std::vector<const Entry*> MoversUnder(const Snapshot& snapshot, std::string_view prefix) {
  std::vector<const Entry*> movers;
  snapshot.ForEach(prefix, [&](const EntryPtr& entry) {
    if (entry->spec().has_mover()) movers.push_back(entry.get());
    return true;
  });
  return movers;
}

template <BuiltInPoint T>
Roster<T>::Roster(std::span<const Entry* const> movers) {
  struct Gathered {
    std::vector<typename MoverBatch<T>::Member> members;
    std::vector<Blended> blended;
  };
  std::map<std::string, Gathered> by_clock;
  for (const Entry* entry : movers) {
    const auto& compiled = entry->Compiled();
    if (!compiled || (*compiled)->dimensions() != kDimensions<T>) continue;
    const v1::AssetState& state = entry->state();
    const size_t row = names_.size();
    names_.push_back(entry->key());
    Gathered& gathered = by_clock[ClockOf(entry->spec())];
    gathered.members.push_back(
        {&static_cast<const MoverAsset<T>&>(**compiled).mover(), state.phase_ms(), row});
    if (!state.has_blend()) continue;
    gathered.blended.push_back(
        {state.blend().start_ms() + state.blend().duration_ms(), entry, row});
  }
  for (auto& [clock, gathered] : by_clock) {
    // A pack may hold an end that is not a number, which has no place in an order.
    std::erase_if(gathered.blended, [](const Blended& one) { return std::isnan(one.end_ms); });
    std::sort(gathered.blended.begin(), gathered.blended.end(),
              [](const Blended& a, const Blended& b) { return a.end_ms > b.end_ms; });
    groups_.push_back(
        {clock, MoverBatch<T>(std::move(gathered.members)), std::move(gathered.blended)});
  }
}

template <BuiltInPoint T>
Result<> Roster<T>::Sample(const Scene& scene, const MoverColumns<T>& out) const {
  for (const Group& group : groups_) {
    // As in StateUnder, phases and blends count only under a mover's own clock.
    const bool own_clock = scene.clock.empty() || scene.clock == group.clock;
    const auto clock = scene.FindClock(own_clock ? group.clock : scene.clock);
    if (!clock) return Forward(clock);
    group.batch.At(ReadClock(**clock, scene.server_ms), own_clock, out);
    for (const auto& [end_ms, entry, row] : group.blended) {
      if (!own_clock || scene.server_ms >= end_ms) break;
      const Playback playback(*(*entry->Compiled())->timed(), **clock, entry->state());
      // Only an instance can fail to play.
      out.Put(row, Resized<T>(*playback.At(scene.server_ms)));
    }
  }
  return {};
}

template class Roster<double>;
template class Roster<Vec2>;
template class Roster<Vec3>;
template class Roster<Vec4>;

}  // namespace curvecast
