#pragma once

#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/catalog/watchers.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::GetStatusResponse> GetStatus(const Catalog& catalog,
                                                      const Watchers& watchers);

}  // namespace curvecast
