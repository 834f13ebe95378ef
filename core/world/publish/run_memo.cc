#include "curvecast/core/world/publish/run_memo.h"

#include <algorithm>

namespace curvecast {

StatePtr RunMemo::Find(const Entry& clock, RunSource::Version version) {
  const std::lock_guard lock(mutex_);
  const auto run = runs_.find({clock.stored().run(), clock.key()});
  if (run == runs_.end()) return nullptr;
  const auto asset = run->second.find(version.name);
  if (asset == run->second.end()) return nullptr;
  Slots& slots = asset->second;
  auto* const slot = std::ranges::find(slots, version.edit, &Slot::edit);
  if (slot == slots.end()) return nullptr;
  std::rotate(slots.begin(), slot, slot + 1);
  return slots[0].state;
}

void RunMemo::Keep(const Entry& clock, RunSource::Version version, StatePtr state,
                   const Snapshot& newest) {
  const std::lock_guard lock(mutex_);
  MakeRoom(newest);
  const auto [asset, is_new] =
      runs_[{clock.stored().run(), clock.key()}].try_emplace(std::string(version.name));
  size_ += is_new ? 1 : 0;
  Slots& slots = asset->second;
  auto* const slot = std::ranges::find(slots.begin(), slots.end() - 1, version.edit, &Slot::edit);
  *slot = {version.edit, std::move(state)};
  std::rotate(slots.begin(), slot, slot + 1);
}

void RunMemo::MakeRoom(const Snapshot& newest) {
  constexpr size_t kFew = 1'000;
  constexpr size_t kMost = 1'000'000;
  if (size_ < std::clamp(2 * size_after_sweep_, kFew, kMost)) return;
  // If most are still wanted, some go all the same. They can be worked out again.
  const bool full = size_ >= kMost;
  size_ = 0;
  std::erase_if(runs_, [&](auto& run) {
    const EntryPtr& clock = newest.Find(run.first.second);
    if (!clock || clock->stored().run() != run.first.first) return true;
    if (full && size_ + run.second.size() > kMost * 3 / 4) return true;
    size_ += run.second.size();
    return false;
  });
  size_after_sweep_ = size_;
}

}  // namespace curvecast
