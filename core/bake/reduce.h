#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/tracks/key.h"

namespace curvecast {

template <BuiltInPoint T>
struct ReducedKeys {
  std::vector<Key<T>> keys;
  // The greatest difference found on sampling both tracks. At most the tolerance.
  double error = 0;
};

// Fewer keys that, with the same `options`, stay within `tolerance` of the given ones at every
// time, to within rounding. That is the distance between the values, or the angle in radians for a
// rotation. Takes about n log n steps.
//
// The first and last keys, jumps and steps are kept. A run of keys becomes one kLinear, kStep or
// kHermite key, and a rotation's keys may be normalised or negated. If no key can go, all come back
// as they were. Fails where Track::Create does, or unless `tolerance` is finite and positive.
// `stop` ends it early, with kCancelled.
template <BuiltInPoint T>
[[nodiscard]] Result<ReducedKeys<T>> ReduceKeys(std::span<const Key<T>> keys, TrackOptions options,
                                                double tolerance, const std::stop_token& stop = {});

}  // namespace curvecast
