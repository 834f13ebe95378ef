#include "curvecast/client/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

namespace curvecast {
namespace {

namespace fs = std::filesystem;

std::error_code Write(const fs::path& path, const char* mode, std::string_view bytes) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return {errno, std::generic_category()};
  // A pipe or a terminal has nothing to sync, and says so with EINVAL.
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
  int error = written ? 0 : errno;
  if (std::fclose(file) != 0 && written) error = errno;
  return {error, std::generic_category()};
}

std::error_code Replace(const fs::path& file, std::string_view bytes) {
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) return Write(file, "wb", bytes);

  std::error_code error;
  const fs::path target = fs::weakly_canonical(file, error);
  if (error) return error;
  // Beside the target, since a rename is atomic only within one file system.
  const fs::path draft =
      target.parent_path() / fmt::format(".curvecast-{:08x}.tmp", std::random_device()());
  error = Write(draft, "wbx", bytes);
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

Result<> ReplaceFile(const fs::path& file, std::string_view bytes) {
  const std::error_code error = Replace(file, bytes);
  if (!error) return {};
  return Fail(ErrorCode::kFailedPrecondition, "{}: cannot be written: {}", file.string(),
              error.message());
}

}  // namespace curvecast
