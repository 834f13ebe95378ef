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
};

}  // namespace curvecast::internal
