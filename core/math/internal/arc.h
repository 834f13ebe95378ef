#pragma once

// The steps of a slerp, for tracks, which take the first of them ahead of time.

#include "curvecast/core/math/quaternion.h"

namespace curvecast::internal {

// Whether a quaternion of this length is normalised by simply dividing.
constexpr bool DividesSafely(double length) { return length > 1e-100 && length < 1e100; }

// A great circle through `from`: its points are from * cos(a) + across * sin(a).
struct Arc {
  Vec4 across;
  // From 0 to pi / 2.
  double angle;
};

[[nodiscard]] Arc ShortArc(const Quaternion& from, const Quaternion& to);

// Slerp, with the same bits.
[[nodiscard]] Quaternion AlongArc(const Quaternion& from, const Arc& arc, double t);

}  // namespace curvecast::internal
