#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace curvecast::cli {

// Whether `folder` is a Godot or Unity project, or lies inside one.
[[nodiscard]] bool IsInEngineProject(const std::filesystem::path& folder);

// If `folder` is the top of such a project, patterns as in .curvecastignore for what the engine and
// its plugins keep there.
[[nodiscard]] std::vector<std::string> EnginesOwnFiles(const std::filesystem::path& folder);

}  // namespace curvecast::cli
