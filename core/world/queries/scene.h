#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/scene.pb.h"

namespace curvecast {

class RosterCache;

// The call of the same name in service.proto. Without `rosters`, it lays the movers out anew.
[[nodiscard]] Result<> SampleSceneInto(const History& history,
                                       const v1::SampleSceneRequest& request, const Limits& limits,
                                       RosterCache* rosters, v1::SampleSceneResponse& response);

[[nodiscard]] inline Result<v1::SampleSceneResponse> SampleScene(
    const History& history, const v1::SampleSceneRequest& request, const Limits& limits = {},
    RosterCache* rosters = nullptr) {
  v1::SampleSceneResponse response;
  return SampleSceneInto(history, request, limits, rosters, response).map([&] {
    return std::move(response);
  });
}

}  // namespace curvecast
