#pragma once

#include <vector>

#include "curvecast/client/cli/arguments.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

// `flags`, and those of every command that makes a revision.
[[nodiscard]] std::vector<Flag> WithPublishFlags(std::vector<Flag> flags);

// Completes `request` from those flags, publishes it, waits until it is in effect, and prints what
// changed.
[[nodiscard]] Result<> Publish(const Arguments& arguments, const Client& client,
                               v1::PublishRequest request);

}  // namespace curvecast::cli
