#include "curvecast/core/world/revisions/history.h"

#include <algorithm>
#include <array>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {

Result<const Entry*> Scene::FindClock(std::string_view name) const {
  for (const Snapshot* snapshot : {clocks.get(), content.get()}) {
    const EntryPtr& entry = snapshot->Find(name);
    if (!entry || !entry->spec().has_clock()) continue;
    if (auto usable = entry->Usable(); !usable) return Forward(usable);
    return entry.get();
  }
  return Fail(ErrorCode::kNotFound, "no clock {} at revision {}", Quoted(name), clocks->revision());
}

Result<> Scene::CheckClock() const {
  if (clock.empty()) return {};
  return FindClock(clock).map([](const Entry*) {});
}

Result<const Entry*> Scene::ClockFor(const Entry& asset) const {
  return FindClock(clock.empty() || asset.spec().has_clock() ? asset.clock_name() : clock);
}

Result<const Entry*> Scene::ClockFor(const Target& target) const {
  if (target.entry != nullptr) return ClockFor(*target.entry);
  if (target.pacer != nullptr) return ClockFor(*target.pacer);
  return FindClock(clock.empty() || target.spec->has_clock() ? ClockOf(*target.spec) : clock);
}

Result<SnapshotPtr> History::AtRevision(uint64_t wanted) const {
  if (pinned && pinned->revision() == wanted) return pinned;
  if (wanted > revision()) {
    return Fail(ErrorCode::kOutOfRange, "revision {} does not exist yet; the newest is {}", wanted,
                revision());
  }
  if (SnapshotPtr snapshot = timeline->AtRevision(wanted)) return snapshot;
  if (archive != nullptr) return archive->AtRevision(wanted, *timeline->oldest());
  return Fail(ErrorCode::kOutOfRange, "revision {} is no longer kept; the oldest is {}", wanted,
              timeline->oldest()->revision());
}

Result<SnapshotPtr> History::InEffectAt(double server_ms) const {
  if (server_ms >= earliest_ms) {
    if (SnapshotPtr snapshot = timeline->InEffectAt(server_ms)) return snapshot;
    if (archive != nullptr) {
      return archive->RevisionAt(server_ms).and_then(
          [&](uint64_t found) { return AtRevision(found); });
    }
  }
  return Fail(ErrorCode::kOutOfRange,
              "server time {} is before the history kept, which starts at {}", server_ms,
              std::max(earliest_ms, timeline->oldest()->effect_ms()));
}

Result<uint64_t> History::RevisionAt(double server_ms) const {
  if (archive != nullptr && server_ms < timeline->oldest()->effect_ms())
    return archive->RevisionAt(server_ms);
  return InEffectAt(server_ms).map(
      [](const SnapshotPtr& snapshot) { return snapshot->revision(); });
}

Result<SnapshotPtr> History::After(const Snapshot& snapshot) const {
  const bool archived = snapshot.revision() + 1 < timeline->oldest()->revision();
  if (archived && archive != nullptr) return archive->After(snapshot, snapshot.revision() + 1);
  if (archived) return AtRevision(snapshot.revision() + 1);
  return timeline->After(snapshot);
}

Result<Step> History::StepTo(uint64_t revision) const {
  if (auto step = timeline->StepTo(revision)) return std::move(*step);
  auto after = AtRevision(revision);
  if (!after) return Forward(after);
  auto before =
      archive != nullptr ? archive->AtRevision(revision - 1, **after) : AtRevision(revision - 1);
  if (!before) return Forward(before);
  return Step{std::move(*before), std::move(*after)};
}

Result<StatePtr> History::StateIn(const Scene& scene, const Entry& asset,
                                  const Entry& clock) const {
  if (!runs || !BelongsInRuns(asset, clock, scene.server_ms))
    return Unowned(curvecast::StateIn(asset, clock));
  const RunSource::Version version{asset.key(), asset.edit().revision()};
  return runs->Derive(*this, scene.content->revision(), {&version, 1}, std::array{&clock})
      .map([](const std::vector<StatePtr>& states) { return states[0]; });
}

Result<> History::PrepareStates(const Scene& scene, std::span<const Entry* const> assets) const {
  if (!runs || scene.clock.empty()) return {};
  const auto clock = scene.FindClock(scene.clock);
  // A missing clock is the problem of each asset that plays by it.
  if (!clock) return {};
  std::vector<RunSource::Version> versions;
  for (const Entry* asset : assets) {
    if (BelongsInRuns(*asset, **clock, scene.server_ms))
      versions.push_back({asset->key(), asset->edit().revision()});
  }
  return runs->Derive(*this, scene.content->revision(), versions, std::array{*clock})
      .map([](const std::vector<StatePtr>&) {});
}

const v1::Moment& History::Pinning(const v1::Moment& moment) const {
  return moment.has_revision() ? moment : defaults;
}

double History::TimeOf(const v1::Moment& moment) const {
  if (moment.has_server_ms()) return moment.server_ms();
  return defaults.has_server_ms() ? defaults.server_ms() : now_ms;
}

Result<> History::Check(const v1::Moment& moment) const {
  if (auto ok = CheckPrefix(OverlayIn(moment)); !ok) return Forward(ok, "moment.overlay");
  const Result<> ok = CheckServerTime(TimeOf(moment));
  return ok ? ok : Forward(ok, "moment.server_ms");
}

Result<SnapshotPtr> History::Choose(const v1::Moment& moment) const {
  if (auto ok = Check(moment); !ok) return Forward(ok);
  const bool timed = moment.has_server_ms() || defaults.has_server_ms();
  auto chosen = Pinning(moment).has_revision() ? AtRevision(Pinning(moment).revision())
                : timed                        ? InEffectAt(TimeOf(moment))
                                               : timeline->newest();
  if (chosen) *chosen = Overlaid(*chosen, moment);
  if (!chosen || moment.clock().empty()) return chosen;
  // A misspelt clock must not pass, even where nothing is played.
  const Scene scene{*chosen, InEffectAt(TimeOf(moment)).value_or(*chosen), 0, moment.clock()};
  return scene.CheckClock().and_then([&] { return chosen; });
}

Result<Scene> History::SceneAt(const v1::Moment& moment) const {
  const double server_ms = TimeOf(moment);
  if (auto ok = Check(moment); !ok) return Forward(ok);
  const v1::Moment& pin = Pinning(moment);
  auto content = pin.has_revision() ? AtRevision(pin.revision()) : InEffectAt(server_ms);
  if (!content) return Forward(content);
  auto clocks = pin.has_revision() && pin.live_clocks() ? InEffectAt(server_ms) : content;
  if (!clocks) return Forward(clocks);
  return Scene{Overlaid(*content, moment), std::move(*clocks), server_ms, ClockIn(moment)};
}

v1::Stamp History::StampFor(const Snapshot& used, const v1::Moment& moment) const {
  v1::Stamp stamp;
  stamp.set_revision(used.revision());
  stamp.set_server_ms(TimeOf(moment));
  stamp.set_settled_ms(settled_ms);
  return stamp;
}

Result<> CheckServerTime(double server_ms) {
  constexpr double kLimitMs = 1e15;
  if (std::abs(server_ms) <= kLimitMs) return {};
  return InvalidArgument("must be within {:g} of 0, got {}", kLimitMs, server_ms);
}

}  // namespace curvecast
