#pragma once

#include <map>
#include <string>
#include <vector>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/input/asset_files.h"

namespace curvecast::cli {

// The assets under one prefix of a catalog, a folder or a pack, without the clock "main".
struct AssetSet {
  // By name.
  std::map<std::string, v1::StoredAsset> assets;
  // Set for a catalog.
  std::optional<uint64_t> revision;
};

[[nodiscard]] AssetSet AssetsUnder(const AssetFiles& files, const std::string& prefix);
[[nodiscard]] Result<AssetSet> AssetsUnder(const Source& source, const std::string& prefix,
                                           const v1::Moment& moment);

// In order of name. An asset's `source` makes no difference. Nor does a clock that only a catalog
// has, since games make those as they run.
[[nodiscard]] std::vector<v1::Change> ChangesBetween(const AssetSet& before, const AssetSet& after);

}  // namespace curvecast::cli
