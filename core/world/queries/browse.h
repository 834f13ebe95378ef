#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// The calls of the same names in service.proto.
[[nodiscard]] Result<v1::GetResponse> Get(const History& history, const v1::GetRequest& request,
                                          const Limits& limits = {});
[[nodiscard]] Result<v1::ListResponse> List(const History& history, const v1::ListRequest& request);

}  // namespace curvecast
