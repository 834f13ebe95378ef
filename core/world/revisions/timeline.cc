#include "curvecast/core/world/revisions/timeline.h"

#include <algorithm>

namespace curvecast {

size_t Timeline::CountInEffectBy(double server_ms) const {
  const auto started = [&](const SnapshotPtr& s) { return s->effect_ms() <= server_ms; };
  return std::partition_point(snapshots_.begin(), snapshots_.end(), started) - snapshots_.begin();
}

void Timeline::ForgetBefore(double server_ms) {
  const auto count = static_cast<ptrdiff_t>(CountInEffectBy(server_ms));
  if (count > 1) snapshots_.erase(snapshots_.begin(), snapshots_.begin() + count - 1);
}

void Timeline::ForgetBelow(uint64_t revision) {
  std::erase_if(snapshots_, [&](const SnapshotPtr& s) { return s->revision() < revision; });
}

SnapshotPtr Timeline::InEffectAt(double server_ms) const {
  const size_t count = CountInEffectBy(server_ms);
  return count == 0 ? nullptr : snapshots_[count - 1];
}

SnapshotPtr Timeline::AtRevision(uint64_t revision) const {
  const auto reached = [&](const SnapshotPtr& s) { return s->revision() <= revision; };
  const auto end = std::partition_point(snapshots_.begin(), snapshots_.end(), reached);
  return end == snapshots_.begin() ? nullptr : *(end - 1);
}

SnapshotPtr Timeline::After(const Snapshot& snapshot) const {
  // Setting a pack's clock repeats a revision number. Of several at one instant, the last counts.
  const auto first_past = [&](const Snapshot& mark) {
    return std::partition_point(snapshots_.begin(), snapshots_.end(), [&](const SnapshotPtr& s) {
      return std::pair(s->revision(), s->effect_ms()) <=
             std::pair(mark.revision(), mark.effect_ms());
    });
  };
  const auto next = first_past(snapshot);
  return next == snapshots_.end() ? nullptr : *(first_past(**next) - 1);
}

}  // namespace curvecast
