#pragma once

// The part of Path::Join that is the same for any number of dimensions.

#include "curvecast/core/internal/function_ref.h"
#include "curvecast/core/motion/path.h"

namespace curvecast::internal {

// A PathLeg, with its path's table. `spline` counts only if `route` is null.
struct LegSpec {
  const ArcTable* spline;
  const LegTable* route;
  double from_distance;
  std::optional<double> to_distance;
  bool reverse;
};

// How far apart two places may be and still be one, at `position` on paths up to `length` long.
[[nodiscard]] double MeetingTolerance(const Vec4& position, double length);

// Fails as Path::Join does. `position` gives a point at a distance along the path of a leg.
[[nodiscard]] Result<LegTable> JoinLegs(std::span<const LegSpec> legs, bool closed,
                                        FunctionRef<Vec4(size_t, double)> position);

// Adds `channel` to those in order of name, or widens the values of the one that has its name.
void AddChannel(const ChannelInfo& channel, std::vector<ChannelInfo>& channels);

}  // namespace curvecast::internal
