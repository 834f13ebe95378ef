#pragma once

#include <algorithm>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/core/world/view.h"

namespace curvecast {
class RosterCache;
}

namespace curvecast::internal {

// What a View answers from.
struct ViewState {
  // The view at the moment's time, or else at the history's present.
  [[nodiscard]] static Result<View> Create(History history, const v1::Moment& moment,
                                           std::shared_ptr<RosterCache> rosters = nullptr);
  [[nodiscard]] static const ViewState& Of(const View& view) { return *view.state_; }

  History history;
  Scene scene;
  // May be null.
  std::shared_ptr<RosterCache> rosters;
};

}  // namespace curvecast::internal

inline bool curvecast::View::IsBound(const Handle& handle) const {
  // A weak pointer keeps its control block's address from being used again, so this is never
  // fooled.
  const auto is_same = [](const std::weak_ptr<const Snapshot>& kept, const SnapshotPtr& snapshot) {
    return !kept.owner_before(snapshot) && !snapshot.owner_before(kept);
  };
  const Scene& scene = state_->scene;
  if (!is_same(handle.content_, scene.content) || !is_same(handle.clocks_, scene.clocks))
      [[unlikely]]
    return false;
  if ((handle.clock_name_.size() | scene.clock.size()) == 0) [[likely]]
    return true;
  // A loop, since a call to compare them would cost every sample a stack frame.
  return std::ranges::equal(scene.clock, handle.clock_name_, [](char a, char b) { return a == b; });
}
