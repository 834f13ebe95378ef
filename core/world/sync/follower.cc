#include "curvecast/core/world/sync/follower.h"

#include <utility>

#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {

Follower::Follower(SnapshotPtr before, v1::Commit commit, Bin& bin)
    : before_(std::move(before)),
      bin_(bin),
      commit_(std::move(commit)),
      entries_(commit_.puts_size()),
      patchers_(entries_.size()),
      order_(entries_.size()) {
  commit_.clear_changes();
  google::protobuf::RepeatedPtrField<std::string> deletes;
  deletes.Swap(commit_.mutable_deletes());
  after_ = bin_.Share(std::make_unique<Snapshot>(std::move(*before_->AfterDeletes(commit_))));
  deletes.Swap(after_->header_.mutable_deletes());
}

size_t Follower::commit_bytes() const {
  constexpr size_t kBytesPerItem = 20;
  size_t bytes = commit_.ByteSizeLong() + after_->header().ByteSizeLong();
  for (const v1::StoredAsset& put : commit_.puts()) {
    if (put.has_patch())
      bytes += kBytesPerItem * LongListSize(before_->Find(put.spec().name())->spec());
  }
  return bytes;
}

SnapshotPtr Follower::Work(internal::Slice& slice) {
  internal::Stages stages(slice, bookmark_);
  v1::Commit& header = after_->header_;
  for (const size_t i : stages.Loop(header.deletes_size(), 4'000)) {
    const std::string& name = header.deletes(static_cast<int>(i));
    after_->Erase(name);
    Note(name, v1::Change::DELETED);
  }
  // These come first, since a spline's references are among its points.
  while (stages.While(patched_ < patchers_.size())) WorkOnPatch(slice);
  while (stages.While(compiler_ || !order_.done())) WorkOnPut(slice);
  while (stages.While(!changes_.empty())) {
    v1::Change& change = *header.add_changes() = TakeFirstChange(changes_);
    edit_size_.Add(before_->Find(change.name()), after_->Find(change.name()));
    stages.Charge(1'000);
  }
  for ([[maybe_unused]] const size_t i : stages.Loop(entries_.size(), 100)) {
    commit_.mutable_puts()->DeleteSubrange(commit_.puts_size() - 1, 1);
  }
  if (!stages.Once(2'000)) return nullptr;
  after_->edit_size_ = edit_size_;
  return after_;
}

void Follower::WorkOnPatch(internal::Slice& slice) {
  const v1::StoredAsset& put = commit_.puts(static_cast<int>(patched_));
  std::unique_ptr<Patcher>& patcher = patchers_[patched_];
  if (put.has_patch() && !patcher) {
    patcher = std::make_unique<Patcher>(put, before_->Find(put.spec().name())->version());
    slice.left -= 2'000;
  }
  if (!patcher || patcher->Work(slice)) ++patched_;
  slice.left -= 10;
}

void Follower::WorkOnPut(internal::Slice& slice) {
  if (!compiler_) {
    const auto spec = [&](size_t i) -> const v1::Asset& {
      if (entries_[i]) return entries_[i]->spec();
      return patchers_[i] ? patchers_[i]->spec() : commit_.puts(static_cast<int>(i)).spec();
    };
    const auto name = [&](size_t i) -> const std::string& { return spec(i).name(); };
    const auto references_of = [&](size_t i) { return ReferencesOf(spec(i)); };
    DependencyOrder::Item next = order_.Next({name, references_of});
    current_ = next.index;
    slice.left -=
        100 + 5 * spec(current_).spline().points_size() + 500 * std::ssize(next.references);
    Parts parts = after_->PartsIn(next.references);
    const Entry* earlier = before_->Find(name(current_)).get();
    v1::StoredAsset& put = *commit_.mutable_puts(static_cast<int>(current_));
    const std::unique_ptr<Patcher> patcher = std::move(patchers_[current_]);
    auto made = std::make_unique<Entry>(patcher ? patcher->Finish() : AssetVersion(std::move(put)),
                                        std::move(next.references), std::move(parts),
                                        Keeper::kCatalog, earlier);
    // The bin frees a large patch a slice at a time.
    // NOLINTNEXTLINE(bugprone-use-after-move): only a whole put has been moved.
    if (patcher) std::ignore = bin_.Share(std::make_unique<Entry>(std::move(put)));
    compiler_.emplace(*made);
    entries_[current_] = bin_.Share(std::move(made));
  }
  const EntryPtr& entry = entries_[current_];
  if (!compiler_->Work(slice)) return;
  compiler_.reset();

  after_->Put(entry);
  const EntryPtr& old = before_->Find(entry->key());
  const bool same_spec = old && old->stored().revision() == entry->stored().revision();
  Note(entry->key(), same_spec ? v1::Change::STATE : old ? v1::Change::CHANGED : v1::Change::ADDED);
  slice.left -= 10'000;
}

void Follower::Note(const std::string& name, v1::Change::Kind kind) {
  changes_.emplace_hint(changes_.end(), name, kind);
}

Delivery Follower::AsDelivery() const {
  Delivery delivery{false, WithoutPuts(after_->header()), entries_};
  delivery.header.clear_changes();
  if (commit_.has_follows()) delivery.header.set_follows(commit_.follows());
  for (int i = 0; i < commit_.puts_size(); ++i) {
    if (!delivery.puts[i]) delivery.puts[i] = std::make_shared<Entry>(commit_.puts(i));
  }
  return delivery;
}

}  // namespace curvecast
