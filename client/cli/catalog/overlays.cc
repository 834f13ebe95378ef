#include "curvecast/client/cli/catalog/overlays.h"

#include <algorithm>

#include "curvecast/client/cli/output/output.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast::cli {

Result<std::string> OverlayName(std::string_view text) {
  if (FolderOf(text).empty())
    return InvalidArgument("must be a name; for the shared level, leave it out");
  if (auto ok = CheckName(FolderOf(text)); !ok) return Forward(ok);
  return std::string(FolderOf(text));
}

Result<std::string> OverlayOf(const Arguments& arguments) {
  if (!arguments.Has(kIntoOverlay)) return std::string();
  // An unset variable in a script must not publish to everyone.
  auto name = OverlayName(arguments.Text(kIntoOverlay));
  return name ? name : Forward(name, "--overlay");
}

Result<> SetOverlay(const Arguments& arguments, const Client& client, v1::Moment& moment) {
  const auto overlay = OverlayOf(arguments);
  if (!overlay) return Forward(overlay);
  if (overlay->empty()) return {};
  const auto stored = ListOverlay(client, *overlay, moment);
  if (!stored) return Forward(stored);
  if (stored->assets().empty()) {
    PrintAside(fmt::format("note: the overlay {} has no assets, so this is the shared level",
                           Quoted(*overlay)));
  }
  moment.set_overlay(*overlay);
  return {};
}

v1::Asset InOverlay(v1::Asset asset, const std::string& overlay) {
  if (!asset.overlay().empty()) asset = AsShared(asset);
  asset.set_name(JoinName(overlay, asset.name()));
  asset.set_overlay(overlay);
  return asset;
}

Result<v1::ListResponse> ListOverlay(const Client& client, const std::string& overlay,
                                     const v1::Moment& moment) {
  v1::ListRequest request;
  request.set_prefix(overlay);
  request.set_overlays(true);
  *request.mutable_moment() = moment;
  auto listed = client.List(request);
  if (!listed || overlay.empty()) return listed;
  // The overlay "ann/fast" lies in the folder of the overlay "ann".
  const auto is_another = [&](const v1::AssetSummary& asset) { return asset.overlay() != overlay; };
  auto& assets = *listed->mutable_assets();
  assets.erase(std::remove_if(assets.begin(), assets.end(), is_another), assets.end());
  return listed;
}

}  // namespace curvecast::cli
