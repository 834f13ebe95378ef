#pragma once

// An exact remainder in a fixed number of steps. std::fmod gives the same bits, but takes a step
// for each bit of the quotient and has no vector form.

namespace curvecast {

// The same as std::fmod, for `dividend` >= 0 and `divisor` > 0.
[[nodiscard]] double Remainder(double dividend, double divisor);

// The rest is for vector code, which takes the same steps.
namespace internal {

// Within these limits the quotient is a whole double, and no product overflows or underflows.
inline constexpr double kMaxQuickQuotient = 0x1p51;
constexpr bool IsQuickDivisor(double divisor) { return divisor > 0x1p-400 && divisor < 0x1p400; }

// Veltkamp's factor, which cuts a double into two halves whose products are exact.
inline constexpr double kSplitFactor = 0x1p27 + 1;

}  // namespace internal
}  // namespace curvecast
