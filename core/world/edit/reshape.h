#pragma once

#include <span>

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/reshape.pb.h"

namespace curvecast {

// The call of the same name in service.proto. Unless `readable` is empty, the answer depends only
// on the assets under these prefixes, and on what those refer to.
[[nodiscard]] Result<v1::ReshapeResponse> Reshape(const History& history,
                                                  const v1::ReshapeRequest& request,
                                                  const Limits& limits = {},
                                                  std::span<const std::string> readable = {});

}  // namespace curvecast
