#include "curvecast/core/world/revisions/bin.h"

#include <new>
#include <utility>

#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

// glibc merges freed small blocks only at the next large allocation. After a million keys, that
// allocation would take tens of milliseconds.
void MergeFreedBlocks() { ::operator delete(::operator new(4096)); }

}  // namespace

std::shared_ptr<Entry> Bin::Share(std::unique_ptr<Entry> entry) {
  return {entry.release(), [bin = weak_from_this()](Entry* unused) {
            Discard(bin, {.entry = std::unique_ptr<Entry>(unused)});
          }};
}

std::shared_ptr<Snapshot> Bin::Share(std::unique_ptr<Snapshot> snapshot) {
  return {snapshot.release(), [bin = weak_from_this()](Snapshot* unused) {
            Discard(bin, {.snapshot = std::unique_ptr<Snapshot>(unused)});
          }};
}

void Bin::Discard(const std::weak_ptr<Bin>& bin, Unused unused) {
  const std::shared_ptr<Bin> alive = bin.lock();
  if (!alive) return;
  const std::lock_guard lock(alive->mutex_);
  alive->unused_.push_back(std::move(unused));
}

bool Bin::Refill() {
  if (freeing_.entry || freeing_.snapshot) return true;
  const std::lock_guard lock(mutex_);
  if (unused_.empty()) return !branches_.empty();
  freeing_ = std::move(unused_.back());
  unused_.pop_back();
  return true;
}

int64_t Bin::FreeSomeOfEntry() {
  int count = freeing_.entry->version_.Shorten();
  if (count == 0) {
    count = LongListSize(freeing_.entry->spec());
    freeing_.entry.reset();
  }
  return 4'000 + 150 * count;
}

int64_t Bin::FreeSomeOfSnapshot() {
  Snapshot& snapshot = *freeing_.snapshot;
  auto& changes = *snapshot.header_.mutable_changes();
  if (changes.size() > kShortList) {
    changes.DeleteSubrange(changes.size() - kShortList, kShortList);
    return 200 * kShortList;
  }
  const size_t held = branches_.size();
  snapshot.entries_.HoldBranches(branches_);
  snapshot.links_.HoldBranches(branches_);
  freeing_.snapshot.reset();
  return 5'000 + 2'000 * static_cast<int64_t>(branches_.size() - held);
}

bool Bin::Empty(internal::Slice& slice) {
  while (Refill()) {
    if (slice.spent()) {
      MergeFreedBlocks();
      return false;
    }
    if (freeing_.entry) {
      slice.left -= FreeSomeOfEntry();
    } else if (freeing_.snapshot) {
      slice.left -= FreeSomeOfSnapshot();
    } else {
      branches_.pop_back();
      slice.left -= 50'000;
    }
  }
  return true;
}

}  // namespace curvecast
