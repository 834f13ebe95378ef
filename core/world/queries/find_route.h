#pragma once

#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/v1/find_route.pb.h"

namespace curvecast {

// QueryService.FindRoute. `cache` may be null.
[[nodiscard]] Result<v1::FindRouteResponse> FindRoute(const History& history,
                                                      const v1::FindRouteRequest& request,
                                                      RosterCache* cache);

}  // namespace curvecast
