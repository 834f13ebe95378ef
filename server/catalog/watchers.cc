#include "curvecast/server/catalog/watchers.h"

namespace curvecast {

Watchers::Listing::Listing(Watchers& watchers, uint64_t id, v1::Watcher watcher)
    : watchers_(watchers), id_(id) {
  const std::lock_guard lock(watchers_.mutex_);
  place_ = watchers_.listed_.insert(watchers_.listed_.end(), std::move(watcher));
  if (id_ != 0) watchers_.by_id_[id_] = &*place_;
}

Watchers::Listing::~Listing() {
  const std::lock_guard lock(watchers_.mutex_);
  const auto owner = watchers_.by_id_.find(id_);
  if (owner != watchers_.by_id_.end() && owner->second == &*place_) watchers_.by_id_.erase(owner);
  watchers_.listed_.erase(place_);
}

void Watchers::Listing::SetSent(uint64_t revision) {
  const std::lock_guard lock(watchers_.mutex_);
  place_->set_sent_revision(revision);
}

void Watchers::Report(uint64_t id, const v1::WatcherReport& report) {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return;
  v1::WatcherReport& kept = *found->second->mutable_report() = report;
  kept.DiscardUnknownFields();  // They could be of any size.
}

void Watchers::CopyTo(google::protobuf::RepeatedPtrField<v1::Watcher>& out) const {
  const std::lock_guard lock(mutex_);
  out.Assign(listed_.begin(), listed_.end());
}

}  // namespace curvecast
