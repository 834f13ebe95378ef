#pragma once

#include <optional>

#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/client/client.h"

// A server repeats its answer to a request id only for the very same request. That includes the
// `expected_revisions` that put added, which are no longer the live ones once it has landed.
namespace curvecast::cli {

// Keeps the `expected_revisions` of `request`, which has an id and is about to be sent.
[[nodiscard]] Result<> RememberExpectations(const KnownVersions& known,
                                            const v1::PublishRequest& request);

// The first answer to `request`, which has an id and only the expectations that the user gave.
// Empty if nothing has landed with that id. Changes nothing.
[[nodiscard]] Result<std::optional<v1::PublishResponse>> FirstAnswer(
    const Client& client, const KnownVersions& known, const v1::PublishRequest& request);

}  // namespace curvecast::cli
