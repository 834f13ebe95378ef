#pragma once

#include <span>
#include <stop_token>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/simplify.pb.h"

namespace curvecast {

// The call of the same name in service.proto. Unless `readable` is empty, the answer depends only
// on the assets under these prefixes, and on what those refer to.
[[nodiscard]] Result<v1::SimplifyResponse> Simplify(const History& history,
                                                    const v1::SimplifyRequest& request,
                                                    const std::stop_token& stop = {},
                                                    std::span<const std::string> readable = {});

// The same in `snapshot`, whatever the request's moment. The reply has no stamp.
[[nodiscard]] Result<v1::SimplifyResponse> SimplifyIn(const Snapshot& snapshot,
                                                      const v1::SimplifyRequest& request,
                                                      const std::stop_token& stop = {},
                                                      std::span<const std::string> readable = {});

}  // namespace curvecast
