#pragma once

#include <vector>

namespace curvecast {

// One value of an animated property: any number of components.
using KeyValue = std::vector<double>;

// Keys that all move on in the same way, as those of a glTF sampler do.
struct KeyedCurve {
  enum class Way { kStep, kLinear, kCubic };

  struct Keyframe {
    double time_ms = 0;
    KeyValue value;
    // Per millisecond, for kCubic alone.
    KeyValue in_slope;
    KeyValue out_slope;
  };

  // Holds the nearest value outside the keys.
  [[nodiscard]] KeyValue At(double time_ms) const;

  Way way = Way::kLinear;
  // The values are quaternions of length 1. kLinear slerps, and kCubic is normalised.
  bool is_rotation = false;
  // One or more, in order. Two at one time make a jump, and the later one owns that instant.
  std::vector<Keyframe> keys;
};

// The value a `share` of the way along a line, or along a slerp.
[[nodiscard]] KeyValue MixOf(const KeyValue& from, const KeyValue& to, double share,
                             bool is_rotation);

// The largest difference in any component. A rotation and its negative are the same.
[[nodiscard]] double GapBetween(const KeyValue& a, const KeyValue& b, bool is_rotation);

}  // namespace curvecast
