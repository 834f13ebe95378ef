#pragma once

#include <filesystem>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// The folder `part` of $XDG_STATE_HOME/curvecast, or else of ~/.local/state/curvecast, where the
// command remembers things for this user. Makes it if it is missing. Others cannot look inside.
[[nodiscard]] Result<std::filesystem::path> StateFolder(const std::filesystem::path& part);

}  // namespace curvecast::cli
