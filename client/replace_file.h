#pragma once

#include <filesystem>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// Makes `file` hold `bytes`. A reader, a failure or a crash finds the old content or the new, and
// never a part. It follows a symbolic link and keeps the file's permissions. A device or a pipe is
// simply written to.
[[nodiscard]] Result<> ReplaceFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace curvecast
