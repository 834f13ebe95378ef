#pragma once

// The constants of Atan2, which its vector form shares.

#include <array>

namespace curvecast::internal {

// atan(t) = atan(k / 4) + atan((t - k / 4) / (1 + t k / 4)), which leaves at most 1 / 8.
inline constexpr std::array<double, 5> kAtanOfQuarters = {
    0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, 0.7853981633974483};

// atan(x) = x - x^3 p(x^2), where p has these Taylor terms.
inline constexpr std::array<double, 8> kAtanTerms = {1.0 / 3,  -1.0 / 5,  1.0 / 7,  -1.0 / 9,
                                                     1.0 / 11, -1.0 / 13, 1.0 / 15, -1.0 / 17};

}  // namespace curvecast::internal
