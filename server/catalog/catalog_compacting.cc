// The part of Catalog that forgets old revisions.

#include <spdlog/spdlog.h>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/publish/saved_runs.h"
#include "curvecast/server/catalog/catalog.h"

namespace curvecast {

namespace {

// The revisions in (after, last] that roll back to one before `oldest`.
Result<std::vector<uint64_t>> RollbacksPast(const Store& store, uint64_t oldest, uint64_t after,
                                            uint64_t last) {
  std::vector<uint64_t> rollbacks;
  const auto note = [&](const v1::Commit& header) {
    if (header.revision() <= after) return false;
    if (header.has_rollback_revision() && header.rollback_revision() < oldest)
      rollbacks.push_back(header.revision());
    return true;
  };
  return store.ReadHeaders(last + 1, note).map([&] { return rollbacks; });
}

}  // namespace

Result<std::vector<v1::SavedRun>> Catalog::RunsBefore(const History& history,
                                                      uint64_t oldest) const {
  const auto kept = OldestRevision();
  if (!kept) return Forward(kept);
  if (oldest <= *kept) return {};
  auto runs = RollbacksPast(*store_, oldest, oldest, history.revision())
                  .and_then([&](const std::vector<uint64_t>& rollbacks) {
                    return RunsToSave(history, oldest, rollbacks);
                  });
  if (runs) return runs;
  // Another compaction may have gone further meanwhile.
  const auto range = store_->Range();
  if (range && *range && (*range)->oldest >= oldest) return {};
  return runs;
}

Result<v1::CompactResponse> Catalog::Compact(const v1::CompactRequest& request) {
  const internal::Accounted accounted(true);
  if (auto current = CatchUp(); !current) return Forward(current);
  const History history = Read();
  if (request.before_revision() > history.revision())
    return Forward(history.AtRevision(request.before_revision()), "before_revision");
  const auto in_effect = history.InEffectAt(history.now_ms);
  if (!in_effect) return Forward(in_effect);
  const uint64_t oldest = std::min(request.before_revision(), (*in_effect)->revision());
  // This can take long, so publishes go on meanwhile. Only a rollback among them changes the
  // result.
  auto runs = RunsBefore(history, oldest);
  if (!runs) return Forward(runs);
  std::unique_lock publishing(publishing_);
  if (auto current = CatchUp(); !current) return Forward(current);
  const auto rollbacks = RollbacksPast(*store_, oldest, history.revision(), Read().revision());
  if (!rollbacks) return Forward(rollbacks);
  if (!rollbacks->empty()) runs = RunsBefore(Read(), oldest);
  if (!runs) return Forward(runs);
  std::unique_lock changing(changing_);
  if (auto done = store_->Compact(oldest, *runs); !done) return Forward(done);

  archive_.ForgetBelow(oldest);
  auto timeline = std::make_shared<Timeline>(*Read().timeline);
  timeline->ForgetBelow(oldest);
  {
    const std::lock_guard lock(mutex_);
    timeline_ = std::move(timeline);
    head_.oldest = std::max(head_.oldest, oldest);
  }
  changing.unlock();
  publishing.unlock();
  reclaimer_->Run([this] { return announcer_.ended(); });
  return OldestRevision().map([](uint64_t kept) {
    spdlog::info("compacted: the oldest revision is {}", kept);
    v1::CompactResponse response;
    response.set_oldest_revision(kept);
    return response;
  });
}

Result<uint64_t> Catalog::OldestRevision() const {
  if (shared_ != nullptr) {
    const std::lock_guard lock(mutex_);
    return head_.oldest;
  }
  return store_->Range().map(
      [](const auto& range) { return range.value_or(RevisionRange{}).oldest; });
}

}  // namespace curvecast
