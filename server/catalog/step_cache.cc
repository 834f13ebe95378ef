#include "curvecast/server/catalog/step_cache.h"

namespace curvecast {

std::shared_ptr<const v1::WatchResponse> StepCache::Find(const SnapshotPtr& to,
                                                         const Key& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = steps_.find(key);
  return found != steps_.end() && to_.lock() == to ? found->second : nullptr;
}

void StepCache::Offer(const SnapshotPtr& to, const Key& key, const v1::WatchResponse& piece) {
  constexpr size_t kMostSharedBytes = 64 << 10;
  constexpr size_t kMostSteps = 64;
  if (piece.more() || piece.continues() || piece.ByteSizeLong() > kMostSharedBytes) return;
  auto kept = std::make_shared<const v1::WatchResponse>(piece);
  const std::lock_guard lock(mutex_);
  if (to_.lock() != to) steps_.clear();
  to_ = to;
  if (steps_.size() < kMostSteps) steps_.emplace(key, std::move(kept));
}

}  // namespace curvecast
