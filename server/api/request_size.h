#pragma once

#include "curvecast/server/api/routes.h"

namespace curvecast {

// Fails with kResourceExhausted if a request holds too many assets, or one that is too large. It
// only counts, so it compiles and copies nothing.
[[nodiscard]] Result<> CheckRequestSize(const Route& route, const Message& request,
                                        const ServerLimits& limits);

}  // namespace curvecast
