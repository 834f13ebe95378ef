#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/cli/folder/disk.h"
#include "curvecast/client/cli/folder/save_watcher.h"
#include "curvecast/client/cli/folder/settings.h"
#include "curvecast/client/formats/import.h"

namespace curvecast::cli {

// A hash that is the same on every machine and in every version, since it is stored.
[[nodiscard]] uint64_t HashOf(std::string_view bytes);

// Stands for all of `spec` but its `source`, which tells only where it has been. Never 0.
[[nodiscard]] uint64_t FingerprintOf(v1::Asset spec);

// A folder stands for the shared level, so it may hold nothing of an overlay's.
[[nodiscard]] Result<> RefuseOverlayAssets(const std::vector<v1::Asset>& assets);

// What one file of a folder holds.
struct SourceFile {
  enum Kind {
    kAssets,
    kBroken,      // Meant to hold assets, but cannot be read.
    kUnsure,      // Of a format that may hold assets, but none could be read.
    kUnrelated,   // A README, an image, some other program's JSON.
    kUnfinished,  // It, or a file that it draws on, is being written.
  };

  FileStamp stamp;
  Kind kind = kUnrelated;
  // Whether it is kUnsure for being a table of something other than points or keys.
  bool is_other_table = false;
  // Why it has no assets. Starts with its path.
  std::string reason;
  // With their full names.
  Imported imported;
  std::vector<uint64_t> fingerprints;
  // For asset JSON, the same assets as the file spells them: no prefix, and nothing filled in.
  std::optional<std::vector<v1::Asset>> as_written;
  // Whether its format could draw on other files, as glTF does on its buffers.
  bool may_have_side_files = false;
  // Kept for a file that fails, to tell which assets it may be meant to hold.
  std::string text;
};

// The files of a folder as assets, read again only as they change.
class SourceFiles {
 public:
  // The import flags among `flags` outrank the folder's settings. Neither changes asset JSON, since
  // pull writes that back.
  SourceFiles(Path root, std::string prefix, Arguments flags)
      : root_(std::move(root)), prefix_(std::move(prefix)), flags_(std::move(flags)) {}

  // Fails only if the folder itself or its settings cannot be read. Files that `watcher`, if there
  // is one, has not seen come to rest are kUnfinished.
  [[nodiscard]] Result<> Refresh(const SaveWatcher* watcher);

  [[nodiscard]] bool HasAssets() const;

  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  // By path from the root.
  [[nodiscard]] const std::map<std::string, SourceFile>& files() const { return files_; }

  // How messages refer to `file`.
  [[nodiscard]] std::string Label(const std::string& file) const { return root_ / file; }

 private:
  void MarkUnfinished(const std::set<std::string>& unsettled);
  [[nodiscard]] SourceFile DescribeSettings(const std::string& file) const;
  [[nodiscard]] SourceFile Read(const std::string& file, const FileStamp& stamp) const;

  Path root_;
  std::string prefix_;
  Arguments flags_;
  FolderSettings settings_;
  // What the settings said when they were first read.
  std::optional<std::string> first_prefix_;
  bool is_in_engine_project_ = false;
  Listing listing_;
  std::map<std::string, SourceFile> files_;
};

}  // namespace curvecast::cli
