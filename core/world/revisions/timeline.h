#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// A timeline keeps at most so many edits after it has dropped their revisions.
inline constexpr size_t kMostPastEdits = 256;

// The catalog on the two sides of one revision.
struct Step {
  SnapshotPtr before;
  SnapshotPtr after;
};

// Recent revisions in order, those still to take effect included. Never empty.
class Timeline {
 public:
  explicit Timeline(SnapshotPtr first) : snapshots_{std::move(first)} {}

  void Append(SnapshotPtr snapshot) { snapshots_.push_back(std::move(snapshot)); }

  // Drops the revisions that were replaced at or before `server_ms`. The last of those that edited
  // something stay within reach of StepTo, for the sake of instances.
  void ForgetBefore(double server_ms);

  // A compiled spline takes about a kilobyte a point, and a drag makes dozens a second. So if the
  // newest revision replaces a long spline, only the last `most_points` that were replaced stay
  // compiled, with all that was in effect after `server_ms`. The rest compile again if they are
  // used.
  void DropCompiled(double server_ms, size_t most_points);

  // Drops those that take effect after `server_ms`, by which the oldest must have.
  void ForgetAfter(double server_ms) { snapshots_.resize(CountInEffectBy(server_ms)); }

  // Drops the revisions below `revision`, which must not be past the newest.
  void ForgetBelow(uint64_t revision);

  [[nodiscard]] const std::vector<SnapshotPtr>& snapshots() const { return snapshots_; }
  [[nodiscard]] const SnapshotPtr& oldest() const { return snapshots_.front(); }
  [[nodiscard]] const SnapshotPtr& newest() const { return snapshots_.back(); }

  // The last one that takes effect at or before `server_ms`. Null if none does.
  [[nodiscard]] SnapshotPtr InEffectAt(double server_ms) const;

  // The last one whose number is at most `revision`. Null if there is none.
  [[nodiscard]] SnapshotPtr AtRevision(uint64_t revision) const;

  // The next one after `snapshot`. Null if there is none.
  [[nodiscard]] SnapshotPtr After(const Snapshot& snapshot) const;

  // Nothing if it is not at hand.
  [[nodiscard]] std::optional<Step> StepTo(uint64_t revision) const;

 private:
  struct PastEdit {
    Step step;
    // The points, keys and frames that only it keeps in memory.
    size_t items;
  };

  [[nodiscard]] Step StepAt(size_t index) const;
  void KeepEditsOfFirst(size_t count);
  [[nodiscard]] size_t CountInEffectBy(double server_ms) const;

  std::vector<SnapshotPtr> snapshots_;
  // The last revision that DropCompiled made again, as it was. The two sides of a step must share
  // what it leaves unchanged, since that decides the last bits of a phase.
  SnapshotPtr last_dropped_;
  // In order. Shared between copies, and null for none.
  std::shared_ptr<const std::vector<PastEdit>> past_edits_;
};

}  // namespace curvecast
