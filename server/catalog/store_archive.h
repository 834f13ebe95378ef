#pragma once

#include <list>
#include <mutex>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/server/store/store.h"

namespace curvecast {

// False if the store has lost the commit that made `snapshot`. True if it has been compacted.
[[nodiscard]] Result<bool> HasCommit(const Store& store, const Snapshot& snapshot);

// What the commit of `revision` makes of `snapshot`, which may have skipped some before it.
[[nodiscard]] Result<SnapshotPtr> ReadAfter(const Store& store, const Snapshot& snapshot,
                                            uint64_t revision, Keeper keeper);

// Old revisions, read from a store when they are asked for. It keeps the few that were used last.
class StoreArchive final : public Archive {
 public:
  // `store` must outlive this.
  explicit StoreArchive(const Store& store) : store_(store) {}

  [[nodiscard]] Result<SnapshotPtr> AtRevision(uint64_t revision,
                                               const Snapshot& later) const override;
  [[nodiscard]] Result<SnapshotPtr> After(const Snapshot& snapshot,
                                          uint64_t revision) const override;
  [[nodiscard]] Result<std::vector<uint64_t>> RevisionsUnder(std::span<const std::string> prefixes,
                                                             uint64_t after,
                                                             uint64_t last) const override {
    return store_.RevisionsUnder(prefixes, after, last);
  }
  [[nodiscard]] Result<uint64_t> RevisionAt(double server_ms) const override {
    return store_.RevisionAt(server_ms);
  }
  [[nodiscard]] Result<uint64_t> ReadRun(const std::string& clock,
                                         v1::SavedRun& run) const override {
    return store_.ReadRun(clock, run);
  }

  // Call this once the store has been compacted.
  void ForgetBelow(uint64_t revision);

 private:
  struct Cached {
    SnapshotPtr snapshot;
    // The assets, points and keys that were read for it.
    size_t items;
  };

  const Store& store_;
  mutable std::mutex mutex_;
  mutable std::list<Cached> cache_;  // The most recently used first.
};

}  // namespace curvecast
