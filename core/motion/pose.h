#pragma once

// Where nodes are. These are compiled into the library, so their bits do not depend on your
// compiler flags.

#include <array>

#include "curvecast/core/math/quaternion.h"

namespace curvecast {

// A node's place: it is scaled, then turned, then moved.
struct NodePose {
  Vec3 translation{};
  Quaternion rotation = kNoRotation;
  Vec3 scale = {1, 1, 1};
};

// An affine transform: the images of the X, Y and Z axes, and then of the origin.
using Affine3 = std::array<Vec3, 4>;

[[nodiscard]] Affine3 ToAffine(const NodePose& pose);

// The transform `first`, and then `second`.
[[nodiscard]] Affine3 Compose(const Affine3& second, const Affine3& first);

// Turns by radians about Z, then X, then Y.
[[nodiscard]] Quaternion FromEuler(const Vec3& angles);

}  // namespace curvecast
