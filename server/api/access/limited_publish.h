#pragma once

// What a token with a prefix may publish.

#include <functional>

#include "curvecast/server/api/access/tokens.h"
#include "curvecast/server/catalog/catalog.h"

namespace curvecast {

// Fails with kPermissionDenied unless the grant may write all that `request` would, and with that
// lead. Returns the grant's folder that the first of those names lies in.
[[nodiscard]] Result<std::string> CheckWrites(const Grant& grant,
                                              const v1::PublishRequest& request);

// Catalog::Publish for a request that has passed CheckWrites. What it reads is checked against the
// very revision that it builds on. Neither its reply nor its error names an asset that refers to
// what it changes, unless the grant may list that one.
[[nodiscard]] Result<v1::PublishResponse> PublishLimited(Catalog& catalog, const Grant& grant,
                                                         const v1::PublishRequest& request,
                                                         const std::function<bool()>& cancelled);

}  // namespace curvecast
