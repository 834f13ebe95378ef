#pragma once

#include <optional>
#include <vector>

#include "curvecast/core/curves/bezier.h"
#include "curvecast/core/world/assets/path_asset.h"

namespace curvecast {

// How far a fitted cubic strays by default, as a share of the path's length.
inline constexpr double kUsualShapeTolerance = 1e-6;

// A 2D or 3D spline or route as cubic Béziers that share their ends.
struct CubicChain {
  struct Link {
    // A flat one has a z of 0. A line has its handles on its ends, as editors draw one.
    CubicBezier<Vec3> curve;
    bool is_line = false;
    // The stretch of the path that it stands for.
    double from_u = 0;
    double to_u = 0;

    // The path's `u` at the curve's parameter `t`.
    [[nodiscard]] double UAt(double t) const;
  };

  int dimensions = 2;
  // The last link then ends where the first begins.
  bool closed = false;
  std::vector<Link> links;
  // Set if some segments were above degree 3, and so were fitted to within this distance.
  std::optional<double> tolerance;
};

// Fails for a path that is neither 2D nor 3D, or a `tolerance` that is too fine for its numbers.
[[nodiscard]] Result<CubicChain> CubicChainOf(const PathAsset& path,
                                              std::optional<double> tolerance);

}  // namespace curvecast
