#include "curvecast/client/cli/asset_files.h"

#include <map>

#include "curvecast/client/cli/output.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {

Result<AssetFiles> AssetFiles::Read(const std::vector<std::string>& paths,
                                    const ImportOptions& options) {
  AssetFiles files;
  std::map<std::string, std::string> place_of_name;
  for (const std::string& path : paths) {
    auto imported = ImportFile(path, options);
    if (!imported) return Forward(imported);
    for (const std::string& note : imported->notes) PrintAside("note: " + note);
    for (size_t i = 0; i < imported->assets.size(); ++i) {
      v1::Asset& asset = imported->assets[i];
      const int line = i < imported->lines.size() ? imported->lines[i] : 0;
      const std::string place = line > 0 ? fmt::format("{}: line {}", path, line) : path;
      const auto [first, is_new] = place_of_name.emplace(asset.name(), place);
      if (!is_new) {
        return InvalidArgument("{}: {}: name: is already used at {}", place,
                               AssetLabel(asset.name()), first->second);
      }
      files.assets_.push_back(std::move(asset));
      files.places_.push_back(place);
    }
  }
  return files;
}

Failure AssetFiles::Locate(const Error& refusal) const {
  for (size_t i = 0; i < assets_.size(); ++i) {
    if (refusal.message.starts_with(AssetLabel(assets_[i].name()) + ":")) {
      return Fail(refusal.code, "{}: {}", places_[i], refusal.message);
    }
  }
  return Failure(refusal);
}

}  // namespace curvecast::cli
