#pragma once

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
};

template <Point T>
struct Key {
  double time_ms;
  T value;
  Interp interp = Interp::kLinear;
  Ease ease = Ease::kQuadIn;  // Counts only for Interp::kEased.
};

}  // namespace curvecast
