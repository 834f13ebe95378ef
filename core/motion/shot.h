#pragma once

#include "curvecast/core/math/quaternion.h"

namespace curvecast {

// 50 degrees, in radians.
inline constexpr double kUsualFov = 0.8726646259971648;

// What a 3D camera shows at one instant.
struct Shot {
  Vec3 position{};
  // Unit vectors at right angles. The orientation turns +Z to `direction` and +Y to `up`.
  Vec3 direction = {0, 0, 1};
  Vec3 up = {0, 1, 0};
  Quaternion orientation = kNoRotation;
  // The vertical field of view, in radians.
  double fov = kUsualFov;
  // Where it is on its rail.
  double u = 0;
  double distance = 0;
};

// `shot` turned to look at `target` with a level horizon, and then by `roll` radians about that
// line. Straight up or down, it is as if it had pitched there from the way that it faced. It does
// not turn if it is on the target.
[[nodiscard]] Shot LookingAt(Shot shot, const Vec3& target, double roll = 0);

}  // namespace curvecast
