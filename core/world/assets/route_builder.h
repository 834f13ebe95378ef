#pragma once

#include "curvecast/core/world/assets/places.h"

namespace curvecast {

// A PathLeg of any number of dimensions.
struct AssetLeg {
  PathPtr path;
  RangeDistances range;
  bool reverse = false;
};

// The route of these legs, with their markers. Fails as Path::Join does.
[[nodiscard]] Result<PathPtr> JoinPaths(std::span<const AssetLeg> legs, bool closed);

// `owner` is the name that the legs' relative names start from.
[[nodiscard]] Result<PathPtr> CompileRoute(const v1::Route& route, std::string_view owner,
                                           const PartFinder& parts);

// Adds the legs' splines, for a route that stands at `field`.
void AddLegMentions(const v1::Route& route, const char* field, std::vector<Mention>& mentions);

// `asset` must be a spline or a route.
[[nodiscard]] inline PathPtr AsPath(const AssetPtr& asset) { return {asset, asset->as_path()}; }

extern const AssetKind kRouteKind;

}  // namespace curvecast
