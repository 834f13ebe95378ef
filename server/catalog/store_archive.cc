#include "curvecast/server/catalog/store_archive.h"

#include <algorithm>

namespace curvecast {

Result<bool> HasCommit(const Store& store, const Snapshot& snapshot) {
  bool has = true;
  const auto compare = [&](const v1::Commit& header) {
    has = header.commit_id() == snapshot.header().commit_id();
    return false;
  };
  return store.ReadHeaders(snapshot.revision() + 1, compare).map([&] { return has; });
}

Result<SnapshotPtr> ReadAfter(const Store& store, const Snapshot& snapshot, uint64_t revision,
                              Keeper keeper) {
  auto commit = store.ReadCommit(
      revision, [&](const v1::StoredAsset& put) { return snapshot.CheckPatch(put).has_value(); });
  if (!commit) return Forward(commit);
  return snapshot.After(std::move(*commit), keeper);
}

Result<SnapshotPtr> StoreArchive::AtRevision(uint64_t revision, const Snapshot& later) const {
  // The lock is held while reading, so that many callers load one revision once.
  const std::lock_guard lock(mutex_);
  const auto cached = std::find_if(cache_.begin(), cache_.end(), [&](const Cached& c) {
    return c.snapshot->revision() == revision;
  });
  if (cached != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, cached);
    return cache_.front().snapshot;
  }
  // The nearer it starts, the less there is to undo.
  const Snapshot* from = &later;
  for (const auto& [other, items] : cache_) {
    if (other->revision() > revision && other->revision() < from->revision()) from = other.get();
  }
  auto undo = store_.ReadUndo(revision, from->revision());
  if (!undo) return Forward(undo);
  const auto joins_up = HasCommit(store_, *from);
  if (!joins_up) return Forward(joins_up);
  if (!*joins_up) return Fail(ErrorCode::kUnavailable, "the store has lost commits; try again");
  size_t items = 0;
  for (const v1::StoredAsset& put : undo->puts())
    items += 1 + KindOf(put.spec()).size(put.spec()).items;
  SnapshotPtr snapshot = from->After(std::move(*undo), Keeper::kCaller);
  cache_.push_front({snapshot, items});
  // The last two stay whatever they hold, since a step needs both its sides.
  constexpr size_t kMostCached = 8;
  constexpr size_t kMostItems = 100'000;
  items = 0;
  for (const Cached& each : cache_) items += each.items;
  while (cache_.size() > kMostCached || (cache_.size() > 2 && items > kMostItems)) {
    items -= cache_.back().items;
    cache_.pop_back();
  }
  return snapshot;
}

void StoreArchive::ForgetBelow(uint64_t revision) {
  const std::lock_guard lock(mutex_);
  cache_.remove_if([&](const Cached& c) { return c.snapshot->revision() < revision; });
}

Result<SnapshotPtr> StoreArchive::After(const Snapshot& snapshot, uint64_t revision) const {
  return ReadAfter(store_, snapshot, revision, Keeper::kCaller);
}

}  // namespace curvecast
