#include "curvecast/client/cli/catalog/state_folder.h"

#include <cstdlib>

#include "curvecast/client/replace_file.h"

namespace curvecast::cli {

Result<std::filesystem::path> StateFolder(const std::filesystem::path& part) {
  const auto absolute_path = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return std::filesystem::path(value != nullptr && *value == '/' ? value : "");
  };
  std::filesystem::path top = absolute_path("XDG_STATE_HOME");
  if (top.empty()) top = absolute_path("HOME") / ".local/state";
  if (top.is_relative()) {
    return Fail(ErrorCode::kFailedPrecondition, "neither XDG_STATE_HOME nor HOME names a folder");
  }
  top /= "curvecast";
  std::error_code error;
  if (std::filesystem::create_directories(top, error)) {
    std::filesystem::permissions(top, std::filesystem::perms::owner_all, error);
  }
  std::filesystem::create_directories(top / part, error);
  if (error) return CannotWrite(top / part, error.message());
  return top / part;
}

}  // namespace curvecast::cli
