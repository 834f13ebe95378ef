// The part of SqlStore that deletes what compactions have forgotten.

#include <algorithm>
#include <chrono>
#include <thread>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

Result<> SqlStore::Reclaim(double requests_from_ms, const std::function<bool()>& cancelled) {
  const auto delete_versions = [&](uint64_t most) {
    return writer_->ReadInteger(DeleteVersionsQuery(), {most}).map([](uint64_t until) {
      return until != 0;
    });
  };
  // Each step starts where the last one ended, so that spared commits are passed only once.
  uint64_t next = 0;
  const auto delete_commits = [&](uint64_t most) {
    const uint64_t first = next;
    const auto note = [&](const Sql::Row& row) -> Result<> {
      next = std::max(next, row.Integer(0) + 1);
      return {};
    };
    return writer_
        ->Run(R"(
      DELETE FROM commits WHERE revision IN (
        SELECT revision FROM commits WHERE revision >= $1 AND revision < (SELECT oldest FROM head)
          AND (request_id IS NULL OR +effect_ms < $2)
        ORDER BY revision LIMIT $3)
      RETURNING revision)",
              {first, requests_from_ms, most}, note)
        .map([&] { return next != first; });
  };
  const auto shrink = [&](uint64_t most) { return Shrink(most); };
  const Result<ReclaimStep> delete_chains = DeletingChains();
  if (!delete_chains) return Forward(delete_chains);

  for (const ReclaimStep& step : {ReclaimStep(delete_versions), *delete_chains,
                                  ReclaimStep(delete_commits), ReclaimStep(shrink)}) {
    while (true) {
      if (cancelled()) return Fail(ErrorCode::kCancelled, "the server is stopping");
      std::unique_lock lock(writing_);
      const Result<bool> found = TakeStep(step);
      lock.unlock();
      if (!found) return Forward(found);
      if (!*found) break;
      // A mutex is not fair: without this, a waiting publish would not get in.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return {};
}

}  // namespace curvecast
