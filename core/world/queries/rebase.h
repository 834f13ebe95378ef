#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::RebaseResponse> Rebase(const History& history,
                                                const v1::RebaseRequest& request,
                                                const Limits& limits = {});

}  // namespace curvecast
