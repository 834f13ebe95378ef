#include "curvecast/client/cli/release/comparison.h"

#include <algorithm>

#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast::cli {

AssetSet AssetsUnder(const AssetFiles& files, const std::string& prefix) {
  AssetSet set;
  for (const v1::Asset& asset : files.assets()) {
    if (IsUnder(asset.name(), prefix) && !(asset.name() == kMainClock && asset.has_clock())) {
      *set.assets[asset.name()].mutable_spec() = asset;
    }
  }
  return set;
}

Result<AssetSet> AssetsUnder(const Source& source, const std::string& prefix,
                             const v1::Moment& moment) {
  const auto listed = source.List(prefix, moment);
  if (!listed) return Forward(listed);
  v1::GetRequest request;
  request.mutable_moment()->set_revision(listed->stamp().revision());
  for (const v1::AssetSummary& asset : listed->assets()) {
    if (asset.name() != kMainClock) request.add_names(asset.name());
  }
  auto got = source.Get(request);
  if (!got) return Forward(got);
  AssetSet set{.revision = listed->stamp().revision()};
  for (v1::StoredAsset& stored : *got->mutable_assets())
    set.assets[stored.spec().name()].Swap(&stored);
  return set;
}

std::vector<v1::Change> ChangesBetween(const AssetSet& before, const AssetSet& after) {
  std::vector<v1::Change> changes;
  const auto add_own = [&](const AssetSet& set, const AssetSet& other, v1::Change::Kind kind) {
    for (const auto& [name, stored] : set.assets) {
      if (other.assets.contains(name) || (set.revision && stored.spec().has_clock())) continue;
      changes.push_back(MakeChange(name, kind));
    }
  };
  add_own(before, after, v1::Change::DELETED);
  add_own(after, before, v1::Change::ADDED);
  for (const auto& [name, stored] : after.assets) {
    const auto old = before.assets.find(name);
    if (old != before.assets.end() &&
        FingerprintOf(old->second.spec()) != FingerprintOf(stored.spec())) {
      changes.push_back(MakeChange(name, v1::Change::CHANGED));
    }
  }
  std::ranges::sort(changes, {}, &v1::Change::name);
  return changes;
}

}  // namespace curvecast::cli
