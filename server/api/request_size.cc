#include "curvecast/server/api/request_size.h"

#include "curvecast/core/world/assets/kind.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/server/api/find_in_request.h"

namespace curvecast {

Result<> CheckRequestSize(const Route& route, const Message& request, const ServerLimits& limits) {
  size_t listed = 0;
  for (const int number : route.asset_lists) {
    listed += request.GetReflection()->FieldSize(
        request, request.GetDescriptor()->FindFieldByNumber(number));
  }
  Result<> ok = CheckLimit(limits, &ServerLimits::assets_per_call, listed);
  if (ok && route.bytes != nullptr) ok = CheckLimit(limits, route.bytes, request.ByteSizeLong());

  size_t assets = 0;
  FindInRequest<v1::Asset>(request, [&](const v1::Asset& asset) {
    ++assets;
    if (!ok) return;
    const AssetSize size = KindOf(asset).size(asset);
    ok = CheckLimit(limits, &ServerLimits::points_per_asset, size.points).and_then([&] {
      return CheckLimit(limits, &ServerLimits::keys_per_asset, size.keys);
    });
    if (!ok) ok = Forward(ok, AssetLabel(asset.name()));
  });
  // In any other call, an asset is inline.
  const bool stores_them = route.method->request == &v1::PublishRequest::default_instance();
  return ok && !stores_them ? CheckLimit(limits, &ServerLimits::inline_assets, assets) : ok;
}

}  // namespace curvecast
