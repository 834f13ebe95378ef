#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/events.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::EventsResponse> Events(const History& history,
                                                const v1::EventsRequest& request,
                                                const Limits& limits = {});

}  // namespace curvecast
