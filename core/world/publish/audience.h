#pragma once

#include <optional>
#include <set>
#include <string>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {

// What one watcher is sent: its scope, with each asset's states in the runs of the clocks in that
// scope. Give it the revisions in order. For one thread at a time.
class Audience {
 public:
  // Of the overlays under `prefixes`, only `overlay` is sent.
  Audience(std::vector<std::string> prefixes, bool with_runs, std::string overlay = "",
           bool with_patches = false)
      : scope_(std::move(prefixes)),
        with_runs_(with_runs),
        overlay_(std::move(overlay)),
        with_patches_(with_patches) {}

  // As the calls of Scope.
  [[nodiscard]] Result<Delivery> Everything(const History& history, const Snapshot& snapshot);
  [[nodiscard]] Result<Delivery> Difference(const History& history, const Snapshot& before,
                                            const Snapshot& after);

  // In place of Difference, if the watcher is sent what that made for another like it.
  void Follow(const v1::Commit& sent);

 private:
  [[nodiscard]] bool IsPrivate(const Entry& entry) const {
    return !entry.overlay().empty() && entry.overlay() != overlay_;
  }
  void LeaveOutPrivate(const Snapshot& before, Delivery& delivery) const;
  [[nodiscard]] Result<> AddRunsOfStep(const History& history, const Snapshot& before,
                                       const Snapshot& after, Delivery& delivery);
  void CutToPatches(const Snapshot& before, Delivery& delivery) const;
  void Note(const v1::StoredAsset& put);
  [[nodiscard]] Result<> AddRuns(const History& history, const Snapshot& snapshot,
                                 Delivery& delivery);

  Scope scope_;
  bool with_runs_;
  std::string overlay_;
  bool with_patches_;
  // The clocks in scope. Unknown until they are needed, for a watcher that came with a cursor.
  std::optional<std::set<std::string>> clocks_;
};

}  // namespace curvecast
