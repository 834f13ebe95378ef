#pragma once

// Rotations in 3D, as unit quaternions (x, y, z, w). These are compiled into the library, so their
// bits do not depend on your compiler flags.

#include "curvecast/core/math/vec.h"

namespace curvecast {

using Quaternion = Vec4;

inline constexpr Quaternion kNoRotation = {0, 0, 0, 1};

[[nodiscard]] Vec3 Cross(const Vec3& a, const Vec3& b);

// `q` at length 1, however large or small it was. kNoRotation if it is zero.
[[nodiscard]] Quaternion Normalized(const Quaternion& q);

// The rotation `first`, and then `second`.
[[nodiscard]] Quaternion Compose(const Quaternion& second, const Quaternion& first);

[[nodiscard]] Quaternion Inverse(const Quaternion& q);

[[nodiscard]] Vec3 Rotate(const Quaternion& q, const Vec3& v);

// `v` turned by `angle` radians from +X towards +Y.
[[nodiscard]] Vec2 Rotate(double angle, const Vec2& v);

// The short way from `from` at t = 0 to `to` at t = 1, at an even rate, and on beyond both. It may
// arrive at -`to`, which is the same rotation.
[[nodiscard]] Quaternion Slerp(const Quaternion& from, const Quaternion& to, double t);

// The derivative of Slerp by `t`.
[[nodiscard]] Vec4 SlerpRate(const Quaternion& from, const Quaternion& to, double t);

// The rotation that turns +Z to `direction` and +Y to `up`, which are unit vectors at right angles.
// Its w is not negative.
[[nodiscard]] Quaternion Facing(const Vec3& direction, const Vec3& up);

}  // namespace curvecast
