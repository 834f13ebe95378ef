#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// The code of an import's error when the file is of no kind that holds assets, and not just broken.
inline constexpr ErrorCode kNotAnAssetFile = ErrorCode::kUnimplemented;

struct ImportOptions {
  // A folder to put every asset in. Empty for none.
  std::string prefix;
  // The name, inside `prefix`, for a file that makes one asset. Empty means the name that the file
  // gives it, or else the file's stem.
  std::string name;
  // Makes a loop of a table of waypoints, and drops a last point that repeats the first.
  bool closed = false;
  // Names for a table's columns, by position, in place of its header: x, y, z, width_left,
  // width_right, or width for both. "", "_", "-" and "skip" pass over a column.
  std::vector<std::string> columns;
};

struct Imported {
  // In the file's order. They are well-formed, but only the server checks their meaning.
  std::vector<v1::Asset> assets;
  // For people: what was assumed or skipped. Each starts with the file's path.
  std::vector<std::string> notes;
  // The line on which each of `assets` starts, or 0 where the format has no such line. A reader may
  // leave it empty.
  std::vector<int> lines;
};

// Reads the assets in a file, whose format is told from its content and its ending. An asset with
// no `source` gets the file's name, unless it comes from a pack. An error starts with `path`, and
// says "line N" if it has one.
[[nodiscard]] Result<Imported> ImportFile(const std::filesystem::path& path,
                                          const ImportOptions& options);

// The same for a file that is already in memory. `path` is used for names and messages, and to
// find the files that this one refers to.
[[nodiscard]] Result<Imported> ImportBytes(std::string_view bytes,
                                           const std::filesystem::path& path,
                                           const ImportOptions& options);

}  // namespace curvecast
