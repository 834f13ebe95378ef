#include "curvecast/client/cli/input/asset_files.h"

#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {

Result<AssetFiles> AssetFiles::Read(const std::vector<std::string>& paths,
                                    const ImportOptions& options) {
  AssetFiles files;
  for (const std::string& path : paths) {
    auto imported = ImportFile(path, options);
    if (!imported) return Forward(imported);
    if (auto added = files.Add(path, std::move(*imported)); !added) return Forward(added);
  }
  return files;
}

Result<> AssetFiles::Add(const std::string& path, Imported imported) {
  for (const std::string& note : imported.notes) PrintAside("note: " + note);
  for (size_t i = 0; i < imported.assets.size(); ++i) {
    v1::Asset& asset = imported.assets[i];
    const int line = i < imported.lines.size() ? imported.lines[i] : 0;
    const std::string place = line > 0 ? fmt::format("{}: line {}", path, line) : path;
    const auto [first, is_new] = places_.emplace(asset.name(), place);
    if (!is_new) {
      return InvalidArgument("{}: {}: name: is already used at {}", place, AssetLabel(asset.name()),
                             first->second);
    }
    assets_.push_back(std::move(asset));
    paths_.push_back(path);
  }
  return {};
}

void AssetFiles::MoveInto(const std::string& overlay) {
  AssetFiles moved;
  for (size_t i = 0; i < assets_.size(); ++i) {
    const std::string& place = PlaceOf(assets_[i].name());
    if (assets_[i].has_clock()) {
      PrintAside(fmt::format("note: {}: {}: is left out, since an overlay holds no clocks", place,
                             AssetLabel(assets_[i].name())));
      continue;
    }
    moved.assets_.push_back(InOverlay(std::move(assets_[i]), overlay));
    moved.paths_.push_back(paths_[i]);
    moved.places_.emplace(moved.assets_.back().name(), place);
  }
  *this = std::move(moved);
}

Failure AssetFiles::Locate(const Error& refusal) const {
  for (const auto& [name, place] : places_) {
    if (refusal.message.starts_with(AssetLabel(name) + ":")) {
      return Fail(refusal.code, "{}: {}", place, refusal.message);
    }
  }
  return Failure(refusal);
}

}  // namespace curvecast::cli
