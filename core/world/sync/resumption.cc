#include "curvecast/core/world/sync/resumption.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/world/sync/mirror.h"

namespace curvecast {

Resumption::Resumption(v1::WatchRequest request, double history_ms, bool has_several_nodes)
    : request_(std::move(request)),
      history_ms_(std::max(kLeastHistoryMs, history_ms)),
      has_several_nodes_(has_several_nodes) {
  request_.set_skip_unrelated(true);
}

const v1::WatchRequest& Resumption::Begin(const std::optional<v1::Cursor>& cursor,
                                          double local_ms) {
  if (needs_snapshot_ || !cursor) {
    request_.set_history_ms(history_ms_);
  } else {
    *request_.mutable_cursor() = *cursor;
  }
  progressed_ms_ = local_ms;
  return request_;
}

// A node that is cut off from its database still sends bookmarks, while the others move on.
Result<> Resumption::Settled(double settled_ms, double local_ms) {
  constexpr double kPatienceMs = 3'000;
  needs_snapshot_ = false;
  if (std::exchange(settled_ms_, settled_ms) != settled_ms) progressed_ms_ = local_ms;
  if (!has_several_nodes_ || local_ms - progressed_ms_ < kPatienceMs) return {};
  return Fail(ErrorCode::kUnavailable, "the node has lost touch with its database");
}

void Resumption::Ended(const Error& error) {
  needs_snapshot_ = needs_snapshot_ || error.code == ErrorCode::kOutOfRange ||
                    error.code == ErrorCode::kFailedPrecondition ||
                    error.code == ErrorCode::kDataLoss;
}

}  // namespace curvecast
