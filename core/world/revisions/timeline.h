#pragma once

#include <cstddef>
#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// Recent revisions in order, those still to take effect included. Never empty.
class Timeline {
 public:
  explicit Timeline(SnapshotPtr first) : snapshots_{std::move(first)} {}

  void Append(SnapshotPtr snapshot) { snapshots_.push_back(std::move(snapshot)); }

  // Drops the revisions that were replaced at or before `server_ms`.
  void ForgetBefore(double server_ms);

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

 private:
  [[nodiscard]] size_t CountInEffectBy(double server_ms) const;

  std::vector<SnapshotPtr> snapshots_;
};

}  // namespace curvecast
