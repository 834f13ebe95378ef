#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "curvecast/core/world/revisions/runs.h"
#include "curvecast/core/world/revisions/target.h"
#include "curvecast/core/world/revisions/timeline.h"
#include "curvecast/v1/moment.pb.h"

namespace curvecast {
namespace v1 {
class SavedRun;
}

// Fails unless `server_ms` is within 1e15 of 0, which keeps every clock's reading finite.
[[nodiscard]] Result<> CheckServerTime(double server_ms);

// Finds the revisions that are older than a timeline. Its calls fail with kOutOfRange for one that
// is not kept, and may be made from any thread.
class Archive {
 public:
  virtual ~Archive() = default;
  // The result shares with `later` the assets that have not changed between them.
  [[nodiscard]] virtual Result<SnapshotPtr> AtRevision(uint64_t revision,
                                                       const Snapshot& later) const = 0;
  // `snapshot` with the commit of `revision` applied, and none of those in between.
  [[nodiscard]] virtual Result<SnapshotPtr> After(const Snapshot& snapshot,
                                                  uint64_t revision) const = 0;
  // The revisions in (after, last] that may have changed something under `prefixes`, in order.
  [[nodiscard]] virtual Result<std::vector<uint64_t>> RevisionsUnder(
      std::span<const std::string> prefixes, uint64_t after, uint64_t last) const = 0;
  [[nodiscard]] virtual Result<uint64_t> RevisionAt(double server_ms) const = 0;
  // What the last compaction saved of a clock's run, which may be nothing, and the oldest revision
  // that it kept.
  [[nodiscard]] virtual Result<uint64_t> ReadRun(const std::string& clock,
                                                 v1::SavedRun& run) const = 0;
};

struct History;

// Works out the states that a server's entries do not hold: those under other clocks than their
// own. Any thread may call it.
class RunSource {
 public:
  // An asset as one revision left it.
  struct Version {
    std::string_view name;
    uint64_t edit;
  };

  virtual ~RunSource() = default;
  // For each of `versions`, its state in the run of each of `clocks`. The entry for its own clock
  // means nothing. The versions are those that `revision` has, or needs.
  [[nodiscard]] virtual Result<std::vector<StatePtr>> Derive(
      const History& history, uint64_t revision, std::span<const Version> versions,
      std::span<const Entry* const> clocks) const = 0;
};

// The catalog at one instant: all that an answer depends on.
struct Scene {
  SnapshotPtr content;
  // Where clocks are looked up first. The revision of `content`, unless only that is pinned.
  SnapshotPtr clocks;
  double server_ms = 0;
  // The clock that replaces each asset's own. Empty for none.
  std::string clock;

  // Fails with kNotFound if there is no such clock.
  [[nodiscard]] Result<const Entry*> FindClock(std::string_view name) const;

  // Fails as FindClock does for `clock`, unless that is empty.
  [[nodiscard]] Result<> CheckClock() const;

  // The clock that an asset plays by in this scene.
  [[nodiscard]] Result<const Entry*> ClockFor(const Entry& asset) const;
  [[nodiscard]] Result<const Entry*> ClockFor(const Target& target) const;
};

// Everything that queries are answered from, as a server or a replica knew it at one instant. It is
// a cheap value that later commits do not alter.
struct History {
  std::shared_ptr<const Timeline> timeline;
  double now_ms = 0;
  double settled_ms = 0;
  // May be null. Must outlive this.
  const Archive* archive = nullptr;
  // Null on a replica, whose entries hold all their states.
  std::shared_ptr<const RunSource> runs;
  // Earlier times are refused, even if their revision happens to be at hand.
  double earliest_ms = -HUGE_VAL;
  // Stands in for whatever a query's moment leaves unset.
  v1::Moment defaults;
  // A revision that stays at hand, although the timeline may have moved past it. May be null.
  SnapshotPtr pinned;

  // The newest.
  [[nodiscard]] uint64_t revision() const { return timeline->newest()->revision(); }

  [[nodiscard]] Result<SnapshotPtr> AtRevision(uint64_t wanted) const;
  [[nodiscard]] Result<SnapshotPtr> InEffectAt(double server_ms) const;

  // The same, without reading the assets.
  [[nodiscard]] Result<uint64_t> RevisionAt(double server_ms) const;

  // What follows `snapshot`, or null if it is the newest.
  [[nodiscard]] Result<SnapshotPtr> After(const Snapshot& snapshot) const;

  // Fails with kOutOfRange unless both sides of `revision` are kept.
  [[nodiscard]] Result<Step> StepTo(uint64_t revision) const;

  // The phase and blend of an asset of the scene, in the run of one of its clocks.
  [[nodiscard]] Result<StatePtr> StateIn(const Scene& scene, const Entry& asset,
                                         const Entry& clock) const;
  // Makes that quick for these assets, under the scene's own `clock`. Their edits are then gone
  // through once, and not once for each.
  [[nodiscard]] Result<> PrepareStates(const Scene& scene,
                                       std::span<const Entry* const> assets) const;

  // For a query that is not about an instant: the revision that `moment` pins, or else the one in
  // effect at its time, or else the newest. Fails with kNotFound if the moment names a clock that
  // is neither there nor among those in effect.
  [[nodiscard]] Result<SnapshotPtr> Choose(const v1::Moment& moment) const;

  // For a query about an instant: the moment's time, or else now.
  [[nodiscard]] Result<Scene> SceneAt(const v1::Moment& moment) const;

  [[nodiscard]] v1::Stamp StampFor(const Snapshot& used, const v1::Moment& moment) const;

  // Whichever of `moment` and the defaults decides on `revision` and `live_clocks`.
  [[nodiscard]] const v1::Moment& Pinning(const v1::Moment& moment) const;
  // The clock that replaces each asset's own. Empty for none.
  [[nodiscard]] const std::string& ClockIn(const v1::Moment& moment) const {
    return moment.clock().empty() ? defaults.clock() : moment.clock();
  }
  // `snapshot` with the overlay that `moment` or else the defaults ask for. Choose and SceneAt give
  // their content so.
  [[nodiscard]] SnapshotPtr Overlaid(const SnapshotPtr& snapshot, const v1::Moment& moment) const {
    return Snapshot::WithOverlay(snapshot, OverlayIn(moment));
  }
  [[nodiscard]] const std::string& OverlayIn(const v1::Moment& moment) const {
    return moment.overlay().empty() ? defaults.overlay() : moment.overlay();
  }

 private:
  [[nodiscard]] Result<> Check(const v1::Moment& moment) const;
  [[nodiscard]] double TimeOf(const v1::Moment& moment) const;
};

}  // namespace curvecast
