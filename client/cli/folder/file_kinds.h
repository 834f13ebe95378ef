#pragma once

// Tells which of a folder's files are meant to hold assets, even when they are damaged.

#include <string_view>

#include "curvecast/client/cli/folder/source_files.h"

namespace curvecast::cli {

// Each of these goes by the file's ending.
[[nodiscard]] bool IsTable(const Path& file);
[[nodiscard]] bool IsEngineFormat(const Path& file);
[[nodiscard]] bool HasAssetEnding(const Path& file);

// Whether a file that has none of those endings is worth giving to the importer.
[[nodiscard]] bool MayBeUnderAnotherEnding(const Path& file, std::string_view text);

// Whether, by its name or its first bytes, the file could hold assets or data that they draw on.
[[nodiscard]] bool MayFeedAssets(const Path& path);

// For a text that reads as asset JSON.
[[nodiscard]] bool IsMeantAsAssetJson(std::string_view text);

// A file that gave no assets.
struct FailedFile {
  Path path;
  std::string_view bytes;
  // Empty if the bytes are not text.
  std::string_view text;
  // False if the importer has read it, or knows it for something else.
  bool may_be_assets;
  bool is_in_engine_project;
};

// Sets `kind`, `is_other_table` and `may_have_side_files` of `source`, which has its `reason`.
void JudgeFailure(const FailedFile& file, SourceFile& source);

}  // namespace curvecast::cli
