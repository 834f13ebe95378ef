#pragma once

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
  // What the scene's assets are timed by: the clock that it names, or else its revision of clocks.
  std::shared_ptr<const void> timing;
  // The view's own clock, which is the one that it names or else "main", and what that reads. Null
  // if it is missing.
  const v1::ClockState* clock = nullptr;
  double clock_ms = 0;

  // Sets those three from the scene.
  void FindTiming();
};

}  // namespace curvecast::internal

inline bool curvecast::View::IsBound(const Handle& handle) const {
  // A weak pointer keeps its control block's address from being used again, so this is never
  // fooled.
  const auto is_same = [](const auto& kept, const auto& shown) {
    return !kept.owner_before(shown) && !shown.owner_before(kept);
  };
  return is_same(handle.content_, state_->scene.content) && is_same(handle.timing_, state_->timing);
}
