#pragma once

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/revisions.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::DiffResponse> Diff(const History& history, const v1::DiffRequest& request);

}  // namespace curvecast
