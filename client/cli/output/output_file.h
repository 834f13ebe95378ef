#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "curvecast/client/replace_file.h"

namespace curvecast::cli {

// A FileDraft that Ctrl-C, SIGTERM and a hang-up do not leave behind either. It replaces a file
// as ReplaceKeepingCopy does.
class OutputFile {
 public:
  [[nodiscard]] static Result<std::unique_ptr<OutputFile>> Create(
      const std::filesystem::path& file);

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] Result<> Write(std::string_view bytes) { return draft_->Write(bytes); }
  [[nodiscard]] Result<> Commit();

 private:
  OutputFile(std::filesystem::path file, std::unique_ptr<FileDraft> draft);

  std::filesystem::path file_;
  std::unique_ptr<FileDraft> draft_;
  std::string draft_path_;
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
