#pragma once

#include <optional>

#include "curvecast/core/math/vec.h"
#include "curvecast/core/tracks/ease.h"

namespace curvecast {

// How a key's value moves on to the next key's.
enum class Interp {
  kLinear,  // At an even rate.
  kStep,    // Holds, then jumps.
  kEased,   // Along the key's `ease`.
  // Catmull-Rom over time: the slope at key i is (v[i+1] - v[i-1]) / (t[i+1] - t[i-1]), and
  // one-sided at either end and beside a jump.
  kCubic,
  // By this key's `out_slope` and `out_weight`, and the next key's `in_slope` and `in_weight`.
  kHermite,
};

// The weight at which a kHermite key is a plain cubic in time.
inline constexpr double kPlainWeight = 1.0 / 3;

template <Point T>
struct Key {
  double time_ms;
  T value;
  Interp interp = Interp::kLinear;
  Ease ease = Ease::kQuadIn;  // Counts only for Interp::kEased.

  // The rest counts only for Interp::kHermite, of the key before (in) or of this one (out).
  // Slopes are per millisecond, and none means 0.
  std::optional<T> in_slope = std::nullopt;
  std::optional<T> out_slope = std::nullopt;
  // A handle's length as a share of its interval, from 0 to 1. The curve is a Bézier in time and
  // value.
  double in_weight = kPlainWeight;
  double out_weight = kPlainWeight;
};

struct TrackOptions {
  // Takes the kCubic slopes of the first and the last key across the seam, so that a loop has no
  // kink. A step from the last value to the first, as from 360 degrees to 0, does not count.
  bool smooth_loop = false;
  // The values are quaternions (x, y, z, w) of any length but 0, and samples have length 1. kLinear
  // and kEased slerp the short way. kCubic and kHermite work per component, and then normalise:
  // kCubic the short way, whatever the keys' signs, and kHermite on the keys as they are given.
  // Only for Vec4.
  bool rotation = false;
};

}  // namespace curvecast
