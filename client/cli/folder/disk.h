#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

// What push and pull ask of the file system. A `file` is a path relative to the folder's root.
namespace curvecast::cli {

using Path = std::filesystem::path;

// Differs after any write to a file, or a change of its permissions.
struct FileStamp {
  uint64_t inode = 0;
  int64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  // The errno, for a folder or a link that cannot be looked into.
  int error = 0;

  bool operator==(const FileStamp&) const = default;
};

using Listing = std::map<std::string, FileStamp>;

[[nodiscard]] FileStamp StampOf(const Path& path);

// Whether `file`, or a folder that holds it, fits a pattern such as "*.csv" or "drafts". One with a
// slash counts from the root.
[[nodiscard]] bool MatchesPattern(const std::string& pattern, const Path& file);

// Tells the files to look at from hidden, temporary and backup ones, an engine's own, and those
// that the folder's .curvecastignore names.
class FileFilter {
 public:
  explicit FileFilter(const Path& root);

  // Whether `file`, or a folder that holds it, is left out.
  [[nodiscard]] bool Skips(const Path& file) const;

 private:
  std::vector<std::string> patterns_;
};

// The files under `root` that its filter lets through. Follows links, but enters no folder from
// inside itself. Fails only if `root` cannot be read.
[[nodiscard]] Result<Listing> ListFiles(const Path& root);

// Empty if the file cannot be read, with the reason in errno.
[[nodiscard]] std::optional<std::string> ReadFile(const Path& path);

// Makes the folders that are missing, and puts `bytes` at `path` whole or not at all. A file that
// is replaced keeps its permissions.
[[nodiscard]] Result<> WriteAtomically(const Path& path, std::string_view bytes);

// Where `file` is once links are followed. Fails if that is outside `root`.
[[nodiscard]] Result<Path> ResolveInside(const Path& root, const Path& file);

}  // namespace curvecast::cli
