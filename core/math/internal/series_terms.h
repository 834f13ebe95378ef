#pragma once

// The constants of the elementary functions, which their vector forms share.

#include <array>
#include <cstddef>

namespace curvecast::internal {

// Taylor terms sign^i / (first + i * step)!.
template <size_t N>
constexpr std::array<double, N> InverseFactorials(int first, int step, double sign) {
  std::array<double, N> terms{};
  double signed_one = 1;
  for (size_t i = 0; i < N; ++i) {
    double factorial = 1;
    for (int k = 2; k <= first + static_cast<int>(i) * step; ++k) factorial *= k;
    terms[i] = signed_one / factorial;
    signed_one *= sign;
  }
  return terms;
}

// sin(x) = x - x^3 p(x^2), cos(x) = 1 - x^2 p(x^2) and exp(x) = p(x), where p has these terms.
inline constexpr auto kSinTerms = InverseFactorials<8>(3, 2, -1);
inline constexpr auto kCosTerms = InverseFactorials<9>(2, 2, -1);
inline constexpr auto kExpTerms = InverseFactorials<15>(0, 1, 1);

// pi / 2 in three parts. The first two have 33 bits, so their products with a number of quarter
// turns are exact up to 2^20.
inline constexpr std::array<double, 3> kHalfPi = {0x1.921fb544p+0, 0x1.0b4611a6p-34,
                                                  0x1.3198a2e037073p-69};

// atan(t) = atan(k / 4) + atan((t - k / 4) / (1 + t k / 4)), which leaves at most 1 / 8.
inline constexpr std::array<double, 5> kAtanOfQuarters = {
    0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, 0.7853981633974483};

// atan(x) = x - x^3 p(x^2), where p has these Taylor terms.
inline constexpr std::array<double, 8> kAtanTerms = {1.0 / 3,  -1.0 / 5,  1.0 / 7,  -1.0 / 9,
                                                     1.0 / 11, -1.0 / 13, 1.0 / 15, -1.0 / 17};

}  // namespace curvecast::internal
