#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/nearest.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::NearestResponse> Nearest(const History& history,
                                                  const v1::NearestRequest& request,
                                                  const Limits& limits = {});

}  // namespace curvecast
