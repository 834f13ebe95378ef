#pragma once

#include <stop_token>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/simplify.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::SimplifyResponse> Simplify(const History& history,
                                                    const v1::SimplifyRequest& request,
                                                    const std::stop_token& stop = {});

}  // namespace curvecast
