#include "curvecast/core/world/sync/update_writer.h"

#include <optional>
#include <utility>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

// Null if there is none.
const Entry* FirstEntryAfter(const Snapshot& snapshot, std::string_view name) {
  const Entry* first = nullptr;
  const auto keep = [&](const EntryPtr& entry) {
    first = entry.get();
    return false;
  };
  snapshot.ForEach("", keep, name);
  return first;
}

// As SameSpec. Nothing if it has paused.
std::optional<bool> HaveSameSpec(const Entry& a, const Entry& b, internal::Stages& stages) {
  constexpr int64_t kItemCost = 200;
  const int size = LongListSize(a.spec());
  if (size != LongListSize(b.spec())) return false;
  if (a.outline().empty() || b.outline().empty()) {
    stages.Charge(size * kItemCost);
    return SameSpec(a.spec(), b.spec());
  }
  if (stages.Once() && a.outline() != b.outline()) return false;
  const internal::IndexRange items = stages.Loop(size, kItemCost);
  if (!SameSpec(ListExcerpt(a.spec(), items).spec(), ListExcerpt(b.spec(), items).spec())) {
    return false;
  }
  return stages.paused() ? std::nullopt : std::optional(true);
}

}  // namespace

Update BareUpdate(const Snapshot& snapshot) {
  return {snapshot.revision(), snapshot.effect_ms(), snapshot.header().author(),
          snapshot.header().note()};
}

UpdateWriter::UpdateWriter(SnapshotPtr after, SnapshotPtr replaced, bool fresh)
    : after_(std::move(after)), replaced_(std::move(replaced)), update_(BareUpdate(*after_)) {
  if (!replaced_) return;
  update_.fresh = fresh;
  old_ = FirstEntryAfter(*replaced_, "");
  new_ = FirstEntryAfter(*after_, "");
}

bool UpdateWriter::Work(internal::Slice& slice) {
  constexpr int64_t kChangeCost = 600;
  internal::Stages stages(slice, bookmark_);
  while (stages.While(old_ != nullptr || new_ != nullptr)) CompareNext(slice);
  const auto& changes = after_->header().changes();
  const size_t count = replaced_ ? 0 : changes.size();
  if (stages.Once()) update_.changes.reserve(count + differences_.size());
  for (const size_t i : stages.Loop(count, kChangeCost)) Add(changes[static_cast<int>(i)]);
  while (stages.While(!differences_.empty())) {
    Add(TakeFirstChange(differences_));
    stages.Charge(kChangeCost);
  }
  return !stages.paused();
}

void UpdateWriter::CompareNext(internal::Slice& slice) {
  const int order = old_ == nullptr ? 1 : new_ == nullptr ? -1 : old_->key().compare(new_->key());
  if (order < 0) differences_.emplace(old_->key(), v1::Change::DELETED);
  if (order > 0) differences_.emplace(new_->key(), v1::Change::ADDED);
  if (order == 0 && old_ != new_) {
    internal::Stages stages(slice, within_spec_);
    const std::optional<bool> same = HaveSameSpec(*old_, *new_, stages);
    if (!same) return;
    within_spec_ = {};
    if (!*same || !update_.fresh)
      differences_.emplace(new_->key(), *same ? v1::Change::STATE : v1::Change::CHANGED);
  }
  if (order <= 0) old_ = FirstEntryAfter(*replaced_, old_->key());
  if (order >= 0) new_ = FirstEntryAfter(*after_, new_->key());
  slice.left -= 2'000;
}

void UpdateWriter::Add(v1::Change change) {
  const EntryPtr& entry = after_->Find(change.name());
  if (entry && entry->overlay().empty() && !entry->Compiled())
    update_.problems.push_back(entry->Compiled().error());
  update_.changes.push_back(std::move(change));
}

}  // namespace curvecast
