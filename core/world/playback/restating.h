#pragma once

#include "curvecast/core/world/playback/journey.h"

namespace curvecast {

// A target, and the revision that it was found in.
struct FoundTarget {
  const Snapshot& content;
  const Target& target;
};

// A steered instance of `is` that plays, from `clock_ms` on, from the place at which `instance` of
// `was` is then. The two must be timed assets of one kind, and `instance` must play `was`. It pins
// the switches that have been thrown, and adds a seek.
[[nodiscard]] Result<v1::Instance> Restated(const v1::Instance& instance, FoundTarget was,
                                            FoundTarget is, double clock_ms);

// `instance` with its changes up to `clock_ms` folded into a few. It plays the same from then on,
// to within rounding.
[[nodiscard]] Result<v1::Instance> Folded(const v1::Instance& instance, FoundTarget found,
                                          double clock_ms);

}  // namespace curvecast
