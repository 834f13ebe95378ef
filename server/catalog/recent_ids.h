#pragma once

#include <map>
#include <mutex>

#include "curvecast/core/world/sync/commit_mark.h"
#include "curvecast/server/store/store.h"

namespace curvecast {

// The ids of the latest commits, so that a client's mark can be checked without the store. Any
// thread may call it.
class RecentIds {
 public:
  void Add(const CommitMark& mark) {
    const std::lock_guard lock(mutex_);
    ids_[mark.revision] = mark.commit_id;
    if (ids_.size() > kMost) ids_.erase(ids_.begin());
  }

  // Replaces them all by the store's, up to `newest`.
  [[nodiscard]] Result<> Load(const Store& store, uint64_t newest) {
    std::map<uint64_t, uint64_t> ids;
    auto read = store.ReadHeaders(newest + 1, [&](const v1::Commit& header) {
      ids[header.revision()] = header.commit_id();
      return ids.size() < kMost;
    });
    const std::lock_guard lock(mutex_);
    if (read) ids_.swap(ids);
    return read;
  }

  // Whether that revision is known to be another commit.
  [[nodiscard]] bool Contradict(const CommitMark& mark) const {
    const std::lock_guard lock(mutex_);
    const auto found = ids_.find(mark.revision);
    return mark.commit_id != 0 && found != ids_.end() && found->second != mark.commit_id;
  }

 private:
  static constexpr size_t kMost = 4'096;

  mutable std::mutex mutex_;
  std::map<uint64_t, uint64_t> ids_;
};

}  // namespace curvecast
