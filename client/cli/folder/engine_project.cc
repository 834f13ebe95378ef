#include "curvecast/client/cli/folder/engine_project.h"

namespace curvecast::cli {
namespace {

bool IsGodotProject(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / "project.godot", ignored);
}

bool IsUnityProject(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / "ProjectSettings" / "ProjectVersion.txt", ignored);
}

}  // namespace

bool IsInEngineProject(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (auto place = std::filesystem::canonical(folder, ignored); place.has_relative_path();
       place = place.parent_path()) {
    if (IsGodotProject(place) || IsUnityProject(place)) return true;
  }
  return false;
}

std::vector<std::string> EnginesOwnFiles(const std::filesystem::path& folder) {
  if (IsGodotProject(folder)) return {"/addons", "/android", "/icon.svg"};
  if (!IsUnityProject(folder)) return {};
  return {"/Library",         "/Temp",         "/Logs", "/[Oo]bj", "/Build", "/Builds", "/Packages",
          "/ProjectSettings", "/UserSettings", "*.meta"};
}

}  // namespace curvecast::cli
