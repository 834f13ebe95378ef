#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

using FilePath = std::filesystem::path;

// All the bytes at `path`. The error does not repeat the path.
[[nodiscard]] Result<std::string> ReadBytes(const FilePath& path);

// Where `reference`, written in `file`, points.
[[nodiscard]] FilePath SideFilePath(const FilePath& file, std::string_view reference);

// As ReadBytes, for a file that another one refers to. Refuses devices and pipes, which never end.
[[nodiscard]] Result<std::string> ReadSideFile(const FilePath& path);

}  // namespace curvecast
