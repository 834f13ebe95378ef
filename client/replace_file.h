#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// The next content of a file, written in pieces. A reader, a failure or a crash finds the old
// content or the new, and never a part. It follows a symbolic link and keeps the file's
// permissions. A device or a pipe is simply written to. Every error names the file.
class FileDraft {
 public:
  // The file's folder must exist.
  [[nodiscard]] static Result<std::unique_ptr<FileDraft>> Create(const std::filesystem::path& file);

  FileDraft(const FileDraft&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;
  // Without a Commit, leaves the file as it was.
  ~FileDraft();

  [[nodiscard]] Result<> Write(std::string_view bytes);

  // Makes the file appear, whole and durable. Write nothing afterwards.
  [[nodiscard]] Result<> Commit();

  // Where the bytes lie until Commit. Empty for a device or a pipe.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  FileDraft() = default;

  std::filesystem::path file_;
  std::filesystem::path target_;
  std::filesystem::path path_;
  std::FILE* stream_ = nullptr;
};

// The same for bytes that are all at hand.
[[nodiscard]] Result<> ReplaceFile(const std::filesystem::path& file, std::string_view bytes);

[[nodiscard]] Failure CannotWrite(const std::filesystem::path& file, std::string_view reason);

}  // namespace curvecast
