#include "curvecast/client/formats/import/source_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "curvecast/client/formats/import/given_files.h"

namespace curvecast {

Result<std::string> ReadBytes(const FilePath& path) {
  const auto failure = [] {
    const int error = errno;
    return Fail(error == ENOENT ? ErrorCode::kNotFound : ErrorCode::kInvalidArgument,
                "cannot be read: {}", std::generic_category().message(error));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) return failure();
  std::string bytes;
  char block[1 << 16];
  while (const size_t size = std::fread(block, 1, sizeof block, file.get())) {
    bytes.append(block, size);
  }
  if (std::ferror(file.get()) != 0) return failure();
  return bytes;
}

FilePath SideFilePath(const FilePath& file, std::string_view reference) {
  std::string portable(reference);
  std::replace(portable.begin(), portable.end(), '\\', '/');
  return file.parent_path() / portable;
}

Result<std::string> ReadSideFile(const FilePath& path) {
  if (GivenFiles* given = GivenFiles::Current()) return given->Read(path);
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (!error && !std::filesystem::is_regular_file(status)) {
    return InvalidArgument("cannot be read: it is not a plain file");
  }
  return ReadBytes(path);
}

}  // namespace curvecast
