#pragma once

#include "curvecast/server/catalog/catalog.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::ListRevisionsResponse> ListRevisions(
    const Catalog& catalog, const v1::ListRevisionsRequest& request);

}  // namespace curvecast
