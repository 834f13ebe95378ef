#pragma once

#include <filesystem>
#include <functional>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// Calls `replace`, which puts a command's output at `file`. What is there may be someone's work,
// such as the table that an asset came from. So unless it is earlier output that nobody has touched
// since, a copy is kept first, and a note says where. Fails if no copy can be kept.
[[nodiscard]] Result<> ReplaceKeepingCopy(const std::filesystem::path& file,
                                          const std::function<Result<>()>& replace);

}  // namespace curvecast::cli
