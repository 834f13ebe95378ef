#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "curvecast/client/formats/keys/keyed_curve.h"
#include "curvecast/core/result.h"

namespace curvecast {

// How far sampled keys stray by default: this share of the range that the values cover, or this
// much in each component of a rotation.
inline constexpr double kUsualKeyTolerance = 1e-5;

// One property over time, from 0 to the last of `breaks_ms`.
struct PropertyMotion {
  std::function<KeyValue(double time_ms)> at;
  bool is_rotation = false;
  // The times at which it may kink or jump, in order, with both ends.
  std::vector<double> breaks_ms;
  // Whether only tracks drive it, so that no swing hides between two breaks.
  bool is_from_tracks = true;
  // Whether it starts again at its end, which so is never shown.
  bool repeats = false;
  // A track's keys, which are taken if they turn out to be the whole motion.
  std::optional<KeyedCurve> own_keys;
};

// Where to sample what no keys hold exactly.
struct KeyDensity {
  // At multiples of this. Unset means within the tolerance.
  std::optional<double> step_ms;
  // In each component. Unset means kUsualKeyTolerance.
  std::optional<double> tolerance;
};

// Keys from one end of `motion` to the other. Steps, lines, slerps and cubics are exact as far as a
// 32-bit float can tell. All else is sampled, with a key on each side of a jump. Fails with
// kResourceExhausted if that takes millions of samples.
[[nodiscard]] Result<KeyedCurve> FitKeys(const PropertyMotion& motion, const KeyDensity& density);

}  // namespace curvecast
