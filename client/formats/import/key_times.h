#pragma once

#include <span>
#include <vector>

namespace curvecast {

// How far a time that was a 32-bit float may be from what its author meant, as a share of itself.
inline constexpr double kFloatRounding = 5e-7;

// Thirty years. A reader refuses a later key, so that no arithmetic on times overflows.
inline constexpr double kLatestKeySeconds = 1e9;

// Key times in milliseconds, from seconds that were rounded by up to `rounding` of their size.
// Times that lie on frames get just the bits that a bake at that rate asks for, so that a step
// shows on its own frame. Others go by their shortest decimal form. Their order is kept.
[[nodiscard]] std::vector<double> KeyTimesMs(std::span<const double> seconds,
                                             double rounding = kFloatRounding);

}  // namespace curvecast
