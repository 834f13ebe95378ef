#include "curvecast/core/world/sync/local_clock.h"

#include <algorithm>
#include <array>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/playback/continuity.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {
namespace {

// The phase that a rollback gives `mover` back in the run of `clock`.
double RestoredPhase(const Timeline& timeline, const EntryPtr& mover, const Entry& clock) {
  const uint64_t from = mover->edit().phases_from();
  if (from == 0 || !BeganBefore(clock, from)) return 0;
  // If that is before the pack, the rollback itself holds the phase.
  const SnapshotPtr then = timeline.AtRevision(from);
  const EntryPtr& version = then && then->Find(mover->key()) ? then->Find(mover->key()) : mover;
  return StateIn(*version, clock).phase_ms();
}

// What `snapshot` does, done to the newest of `timeline`, where `clock` has been set. Its edits
// find each mover at another place by that clock than the pack did.
SnapshotPtr Redone(const Timeline& timeline, const Snapshot& snapshot, const EntryPtr& clock) {
  const Snapshot& before = *timeline.newest();
  std::vector<EntryPtr> puts;
  // Carriages come last, so that their leaders have their phases.
  SnapshotPtr with_leaders;
  for (const bool carriages : {false, true}) {
    for (const v1::Change& change : snapshot.header().changes()) {
      const EntryPtr& entry = snapshot.Find(change.name());
      if (!entry || entry->leader_name().empty() == carriages) continue;
      const Entry* old = before.Find(change.name()).get();
      if (!MayHaveRuns(*entry, snapshot.effect_ms()) || (old == nullptr && !carriages)) {
        puts.push_back(entry);
        continue;
      }
      v1::AssetState state = old != nullptr ? StateIn(*old, *clock) : v1::AssetState();
      if (old == nullptr || old->edit().revision() != entry->edit().revision()) {
        const double phase_ms = carriages ? LeaderPhase(*with_leaders, *entry, *clock)
                                          : RestoredPhase(timeline, entry, *clock);
        state = RunCrossing(old, *entry, entry->edit(), snapshot.effect_ms())
                    .StateAfter(*clock, state, *clock, phase_ms);
      }
      puts.push_back(entry->With([&](v1::StoredAsset& stored) {
        SetStateIn(stored, entry->clock_name(), clock->key(), state);
      }));
    }
    if (!carriages) with_leaders = before.After(snapshot.header(), puts);
  }
  puts.push_back(clock);
  return before.After(snapshot.header(), puts);
}

}  // namespace

Result<Timeline> WithClockSet(const Timeline& timeline, const v1::ClockOperation& operation,
                              double server_ms) {
  const std::string name(operation.name().empty() ? kMainClock : operation.name());
  if (auto ok = CheckOperation(operation); !ok) return Forward(ok);
  if (auto ok = CheckName(name); !ok) return Forward(ok, "name");
  if (auto ok = CheckServerTime(server_ms); !ok) return Forward(ok, "server_ms");
  const SnapshotPtr current = timeline.InEffectAt(server_ms);
  if (!current) return Fail(ErrorCode::kOutOfRange, "server time {} is before the pack", server_ms);
  const EntryPtr& old = current->Find(name);
  if (old && !old->spec().has_clock()) return InvalidArgument("{}: is no clock", AssetLabel(name));

  v1::StoredAsset stored;
  if (old) stored = old->stored();
  stored.mutable_spec()->set_name(name);
  stored.mutable_spec()->mutable_clock();
  *stored.mutable_state()->mutable_clock() =
      Operate(old ? old->state().clock() : NewClock(server_ms), operation, server_ms);
  if (!old || operation.has_seek_ms()) stored.set_run(current->revision());
  const EntryPtr clock = std::make_shared<Entry>(std::move(stored));

  Timeline changed = timeline;
  changed.ForgetAfter(server_ms);
  v1::Commit header = current->header();
  header.set_effect_ms(server_ms);
  header.clear_deletes();
  // Of several snapshots at one instant only the last is seen, so it names all their changes.
  if (current->effect_ms() != server_ms) header.clear_changes();
  const auto is_this_clock = [&](const v1::Change& change) { return change.name() == name; };
  if (std::ranges::none_of(header.changes(), is_this_clock))
    *header.add_changes() = MakeChange(name, v1::Change::STATE);
  changed.Append(current->After(header, std::array{clock}));
  for (const SnapshotPtr& snapshot : timeline.snapshots()) {
    if (snapshot->effect_ms() > server_ms) changed.Append(Redone(changed, *snapshot, clock));
  }
  return changed;
}

}  // namespace curvecast
