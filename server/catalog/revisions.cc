#include "curvecast/server/catalog/revisions.h"

#include <algorithm>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {
namespace {

constexpr uint32_t kDefaultPageSize = 100;
constexpr uint32_t kMaxPageSize = 1'000;
// A page also ends at these, so that a prefix that rarely changes does not hold up the store.
constexpr int kMostScanned = 10'000;
constexpr size_t kMostBytes = 1 << 20;

}  // namespace

Result<v1::ListRevisionsResponse> ListRevisions(const Catalog& catalog,
                                                const v1::ListRevisionsRequest& request) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  const History history = catalog.Read();
  const auto oldest = catalog.OldestRevision();
  if (!oldest) return Forward(oldest);
  v1::ListRevisionsResponse response;
  *response.mutable_stamp() = history.StampFor(*history.timeline->newest(), {});
  response.set_oldest_revision(*oldest);

  const auto page_size = static_cast<int>(
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize));
  int scanned = 0;
  size_t bytes = 0;
  const auto add = [&](v1::Commit commit) {
    if (response.commits_size() == page_size || ++scanned > kMostScanned || bytes > kMostBytes) {
      response.set_next_before_revision(commit.revision() + 1);
      return false;
    }
    auto& changes = *commit.mutable_changes();
    const auto elsewhere = [&](const v1::Change& c) {
      return !IsUnder(c.name(), request.prefix());
    };
    changes.erase(std::remove_if(changes.begin(), changes.end(), elsewhere), changes.end());
    if (changes.empty()) return true;
    commit.clear_deletes();
    // One that does not fit what is left of this page starts the next.
    if (bytes > 0 && bytes + commit.ByteSizeLong() > kReplyListBytes) {
      response.set_next_before_revision(commit.revision() + 1);
      return false;
    }
    commit.set_more_changes(CutToFit(changes));
    bytes += commit.ByteSizeLong();
    *response.add_commits() = std::move(commit);
    return true;
  };
  const uint64_t end = history.revision() + 1;
  auto read = catalog.store().ReadHeaders(
      request.has_before_revision() ? std::min(request.before_revision(), end) : end, add);
  if (!read) return Forward(read);
  return response;
}

}  // namespace curvecast
