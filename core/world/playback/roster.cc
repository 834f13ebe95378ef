#include "curvecast/core/world/playback/roster.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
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

void RosterStates::Group::SortBlended() {
  internal::Sort(blended.begin(), blended.end(), [](const Blended& a, const Blended& b) {
    return std::pair(-a.end_ms, a.row) < std::pair(-b.end_ms, b.row);
  });
}

template <BuiltInPoint T>
Roster<T>::Roster(std::span<const Entry* const> movers) {
  std::map<std::string, std::vector<typename MoverBatch<T>::Member>> by_clock;
  for (const Entry* entry : movers) {
    const auto& compiled = entry->Compiled();
    if (!compiled || (*compiled)->dimensions() != kDimensions<T>) continue;
    by_clock[entry->clock_name()].push_back(
        {&static_cast<const MoverAsset<T>&>(**compiled).mover(), names_.size()});
    names_.push_back(entry->key());
    entries_.push_back(entry);
  }
  for (auto& [clock, members] : by_clock) {
    Group& group = groups_.emplace_back(Group{clock, MoverBatch<T>(std::move(members))});
    for (size_t i = 0; i < group.batch.members().size(); ++i) {
      const Entry& entry = *entries_[group.batch.members()[i].row];
      if (!IsAsAuthored(entry.state()) || MayHaveRuns(entry, -HUGE_VAL) ||
          (*entry.Compiled())->timed()->waits_to_play())
        group.edited.push_back(i);
    }
  }
}

template <BuiltInPoint T>
bool Roster<T>::IsCurrent(const Scene& scene, const RosterStates& states) const {
  return std::ranges::equal(
      groups_, states.groups, [&](const Group& group, const RosterStates::Group& own) {
        const auto clock = ClockOf(group, scene);
        return clock && own.clock == (*clock)->key() && own.run == (*clock)->stored().run();
      });
}

template <BuiltInPoint T>
Result<> Roster<T>::Update(const History& history, const Scene& scene, RosterStates& states) const {
  // The states serve every instant, so no blend may be passed over as having faded.
  const Scene always{scene.content, scene.clocks, -HUGE_VAL};
  states.groups.resize(groups_.size());
  for (size_t i = 0; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    RosterStates::Group& own = states.groups[i];
    own.clock.reserve(kMaxNameBytes);
    own.clock.clear();
    own.phases_ms.resize(group.batch.phase_count());
    own.blended.reserve(group.edited.size());
    own.blended.clear();
    const auto clock = ClockOf(group, scene);
    if (!clock) return Forward(clock);
    for (const size_t member : group.edited) {
      const size_t row = group.batch.members()[member].row;
      auto state = history.StateIn(always, *entries_[row], **clock);
      if (!state) return Forward(state);
      own.phases_ms[member] = (*state)->phase_ms();
      // A pack may hold an end that is not a number, which has no place in an order.
      const TimedAsset* asset = (*entries_[row]->Compiled())->timed();
      const double end_ms = asset->waits_to_play() ? HUGE_VAL : EndOf((*state)->blend());
      if (!(asset->waits_to_play() || (*state)->has_blend()) || std::isnan(end_ms)) continue;
      const auto blend =
          asset->waits_to_play() ? std::nullopt : BlendAt((*state)->blend(), -HUGE_VAL);
      own.blended.push_back(
          {end_ms, asset, std::move(*state), row, blend,
           blend ? internal::ShortArc(kNoRotation, blend->turn.numbers) : internal::Arc{}});
    }
    own.SortBlended();
    own.clock = (*clock)->key();
    own.run = (*clock)->stored().run();
  }
  return {};
}

template <BuiltInPoint T>
void Roster<T>::Sample(const Scene& scene, const RosterStates& states,
                       const MoverColumns<T>& out) const {
  for (size_t i = 0; i < groups_.size(); ++i) {
    const v1::ClockState& clock = (*ClockOf(groups_[i], scene))->state().clock();
    // The batch is Playback for those whose playhead is plain.
    groups_[i].batch.At(ReadClock(clock, scene.server_ms), states.groups[i].phases_ms, out);
    for (const auto& [end_ms, asset, state, row, blend, arc] : states.groups[i].blended) {
      if (scene.server_ms >= end_ms) break;
      if (blend) {
        out.Blend(row, *blend, arc, WeightOf(*blend, scene.server_ms, LineOf(clock).rate));
        continue;
      }
      // Only an instance can fail to play.
      const Playback playback{asset, PlayheadOf(clock, *state, *asset, scene.server_ms)};
      out.Put(row, Resized<T>(*playback.Read()));
    }
  }
}

template class Roster<double>;
template class Roster<Vec2>;
template class Roster<Vec3>;
template class Roster<Vec4>;

}  // namespace curvecast
