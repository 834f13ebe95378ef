#include "curvecast/server/catalog/watchers.h"

#include "curvecast/core/version.h"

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

Result<v1::StatusResponse> GetStatus(const Catalog& catalog, const Watchers& watchers) {
  const auto oldest = catalog.OldestRevision();
  if (!oldest) return Forward(oldest);
  const History history = catalog.Read();
  v1::StatusResponse response;
  *response.mutable_stamp() = history.StampFor(*history.timeline->newest(), {});
  response.set_oldest_revision(*oldest);
  response.set_evaluator_version(kEvaluatorVersion);
  response.set_clock_error_ms(catalog.ClockErrorMs());
  if (const Result<> health = catalog.Health(); !health) {
    response.set_store_problem(health.error().message);
  }
  watchers.CopyTo(*response.mutable_watchers());
  return response;
}

}  // namespace curvecast
