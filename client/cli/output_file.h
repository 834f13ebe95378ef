#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast::cli {

// A file that is written in pieces and appears only on Commit. Until then an older file of that
// name is untouched, and neither a failure, Ctrl-C, SIGTERM nor a hang-up leaves anything behind.
// It follows a symbolic link and keeps the old file's permissions. A device or a pipe is simply
// written to. Every error names the file.
class OutputFile {
 public:
  // The file's folder must exist.
  [[nodiscard]] static Result<OutputFile> Create(const std::filesystem::path& file);

  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  [[nodiscard]] Result<> Write(std::string_view bytes);

  // Makes the file appear, whole and durable. Call nothing afterwards.
  [[nodiscard]] Result<> Commit();

 private:
  struct Draft;

  explicit OutputFile(std::unique_ptr<Draft> draft);

  std::unique_ptr<Draft> draft_;
};

// The same for bytes that are all at hand.
[[nodiscard]] Result<> WriteOutputFile(const std::filesystem::path& file, std::string_view bytes);

// Whether `--output` stands for a folder: it is one, or ends in a slash.
[[nodiscard]] bool MeansFolder(const std::filesystem::path& output);

// The path inside `folder` for the asset `name`, as in "out/level1/lane.csv" for the `ending`
// ".csv". It creates the folders on the way, and fails at a symbolic link below `folder`.
//
// Whatever could lead out of the folder, hide the file, or mean something to a common file system
// is written as %XX, and so is the dot in a folder's name. So different names have different paths.
[[nodiscard]] Result<std::filesystem::path> PathInFolder(const std::filesystem::path& folder,
                                                         std::string_view name,
                                                         std::string_view ending);

}  // namespace curvecast::cli
