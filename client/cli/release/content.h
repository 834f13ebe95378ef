#pragma once

#include <map>
#include <string>

#include "curvecast/client/cli/input/asset_files.h"
#include "curvecast/client/cli/parsing/arguments.h"

namespace curvecast::cli {

inline constexpr Flag kContentPrefix{
    "prefix", Flag::kText, "FOLDER",
    "Put every asset inside this folder, or / for none. Default: as a folder's settings say."};

// All that a folder, a pack or another file holds.
struct Content {
  AssetFiles files;
  // The folder that its assets were put inside. Empty for none.
  std::string prefix;
  // Why each of a folder's other files gave no assets, by its path from the top.
  std::map<std::string, std::string> passed_over;
};

// Reads `path` as kContentPrefix, the import flags and a folder's settings say, and prints the
// notes. Unlike a push, it fails if any file that may be meant to hold assets cannot be read, since
// what is left would pass for the whole.
[[nodiscard]] Result<Content> ReadContent(const std::string& path, const Arguments& arguments);

}  // namespace curvecast::cli
