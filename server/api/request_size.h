#pragma once

#include <optional>

#include "curvecast/server/api/routes.h"

namespace curvecast {

// Fails with kResourceExhausted if a request holds too many assets, or one that is too large. It
// only counts, so it compiles and copies nothing. `bytes` is the request's size in binary form, if
// that is known.
[[nodiscard]] Result<> CheckRequestSize(const Route& route, const Message& request,
                                        const ServerLimits& limits,
                                        std::optional<size_t> bytes = std::nullopt);

}  // namespace curvecast
