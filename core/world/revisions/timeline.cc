#include "curvecast/core/world/revisions/timeline.h"

#include <algorithm>

namespace curvecast {

size_t Timeline::CountInEffectBy(double server_ms) const {
  const auto started = [&](const SnapshotPtr& s) { return s->effect_ms() <= server_ms; };
  return std::partition_point(snapshots_.begin(), snapshots_.end(), started) - snapshots_.begin();
}

void Timeline::ForgetBefore(double server_ms) {
  const auto count = static_cast<ptrdiff_t>(CountInEffectBy(server_ms));
  if (count <= 1) return;
  KeepEditsOfFirst(count);
  snapshots_.erase(snapshots_.begin(), snapshots_.begin() + count - 1);
  if (last_dropped_ && last_dropped_->revision() < oldest()->revision()) last_dropped_.reset();
}

void Timeline::DropCompiled(double server_ms, size_t most_points) {
  // Making a larger revision again would take too long for a slice.
  constexpr int kMostChanges = 2'000;
  const auto replaced_by = [&](size_t i) {
    return snapshots_[i]->EditSizeSince(*snapshots_[i - 1]).points;
  };
  size_t end = snapshots_.size() - 1;
  if (end == 0 || replaced_by(end) == 0) return;
  for (size_t points = 0; end > 0; --end) {
    points += replaced_by(end);
    if (points > most_points && snapshots_[end]->effect_ms() <= server_ms) break;
  }
  for (size_t i = 1; i < end; ++i) {
    const Snapshot& before = *snapshots_[i - 1];
    SnapshotPtr& snapshot = snapshots_[i];
    if (snapshot->is_uncompiled() || !(before.is_uncompiled() || replaced_by(i) > 0)) continue;
    if (snapshot->header().changes_size() > kMostChanges) return;
    last_dropped_ = std::exchange(snapshot, snapshot->Uncompiled(before, *newest()));
  }
}

Step Timeline::StepAt(size_t index) const {
  const bool is_border =
      snapshots_[index - 1]->is_uncompiled() && !snapshots_[index]->is_uncompiled();
  return {is_border ? last_dropped_ : snapshots_[index - 1], snapshots_[index]};
}

void Timeline::KeepEditsOfFirst(size_t count) {
  std::vector<PastEdit> edits;
  for (size_t i = 1; i < count; ++i) {
    const EditSize size = snapshots_[i]->EditSizeSince(*snapshots_[i - 1]);
    if (size.edits) edits.push_back({StepAt(i), size.items});
  }
  if (edits.empty()) return;
  if (past_edits_) edits.insert(edits.begin(), past_edits_->begin(), past_edits_->end());

  constexpr size_t kMostItems = 20'000;
  size_t kept = 1;
  for (size_t items = edits.back().items; kept < std::min(edits.size(), kMostPastEdits); ++kept) {
    items += edits[edits.size() - 1 - kept].items;
    if (items > kMostItems) break;
  }
  edits.erase(edits.begin(), edits.end() - static_cast<ptrdiff_t>(kept));
  past_edits_ = std::make_shared<std::vector<PastEdit>>(std::move(edits));
}

std::optional<Step> Timeline::StepTo(uint64_t revision) const {
  const auto first = std::ranges::lower_bound(snapshots_, revision, {}, &Snapshot::revision);
  if (first != snapshots_.begin() && first != snapshots_.end())
    return StepAt(first - snapshots_.begin());
  if (!past_edits_) return std::nullopt;
  const auto made = [](const PastEdit& edit) { return edit.step.after->revision(); };
  const auto edit = std::ranges::lower_bound(*past_edits_, revision, {}, made);
  if (edit == past_edits_->end() || made(*edit) != revision) return std::nullopt;
  return edit->step;
}

void Timeline::ForgetBelow(uint64_t revision) {
  std::erase_if(snapshots_, [&](const SnapshotPtr& s) { return s->revision() < revision; });
  const auto is_gone = [&](const PastEdit& edit) {
    return edit.step.before->revision() < revision;
  };
  if (!past_edits_ || std::ranges::none_of(*past_edits_, is_gone)) return;
  auto edits = std::make_shared<std::vector<PastEdit>>(*past_edits_);
  std::erase_if(*edits, is_gone);
  past_edits_ = std::move(edits);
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
