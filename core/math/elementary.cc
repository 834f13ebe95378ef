#include "curvecast/core/math/elementary.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include <numbers>
#include "curvecast/core/math/internal/atan_terms.h"

namespace curvecast {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <size_t N>
double Horner(const std::array<double, N>& terms, double x) {
  double sum = terms[N - 1];
#pragma GCC unroll 16
  for (size_t i = N - 1; i > 0; --i) sum = sum * x + terms[i - 1];
  return sum;
}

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

// Taylor terms 1 / (2i + 3), which follow the first term of atanh.
template <size_t N>
constexpr std::array<double, N> InverseOdds() {
  std::array<double, N> terms{};
  for (size_t i = 0; i < N; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
  return terms;
}

// The sine of `angle` plus a number of quarter turns.
double ShiftedSin(double angle, int quarter_turns) {
  if (!std::isfinite(angle)) return kNaN;
  // pi / 2 in three parts. The first two have 33 bits, so their products with `turns` are exact up
  // to 2^20 turns. Past that, an exact remainder by the nearest double keeps the result in range.
  constexpr std::array<double, 3> kHalfPi = {0x1.921fb544p+0, 0x1.0b4611a6p-34,
                                             0x1.3198a2e037073p-69};
  if (std::abs(angle) > 1e6) angle = std::fmod(angle, 2 * kPi);
  const double turns = std::floor(angle * (2 / kPi) + 0.5);
  const double x = ((angle - turns * kHalfPi[0]) - turns * kHalfPi[1]) - turns * kHalfPi[2];
  const double x2 = x * x;

  constexpr auto kSinTerms = InverseFactorials<8>(3, 2, -1);
  constexpr auto kCosTerms = InverseFactorials<9>(2, 2, -1);
  const int quadrant = (static_cast<int>(turns) + quarter_turns) & 3;
  const double value =
      quadrant % 2 == 0 ? x - x * x2 * Horner(kSinTerms, x2) : 1 - x2 * Horner(kCosTerms, x2);
  return quadrant < 2 ? value : -value;
}

// atan(rise / run) for 0 <= rise <= run.
double AtanOfFirstOctant(double rise, double run) {
  const double slope = rise / run;
  const int k = static_cast<int>(slope * 4 + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  const double anchor = k * 0.25;
  const double x = (slope - anchor) / (1 + slope * anchor);
  const double x2 = x * x;
  return internal::kAtanOfQuarters[k] + (x - x * x2 * Horner(internal::kAtanTerms, x2));
}

}  // namespace

double Sin(double angle) { return ShiftedSin(angle, 0); }

double Cos(double angle) { return ShiftedSin(angle, 1); }

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNaN;
  const double run = std::abs(x);
  const double rise = std::abs(y);
  if (run == 0 && rise == 0) return 0;
  double angle = kPi / 4;
  if (rise < run) angle = AtanOfFirstOctant(rise, run);
  if (rise > run) angle = kPi / 2 - AtanOfFirstOctant(run, rise);
  if (x < 0) angle = kPi - angle;
  return y < 0 ? -angle : angle;
}

double Exp2(double x) {
  if (std::isnan(x)) return kNaN;
  if (x > 1100) return kInfinity;
  if (x < -1100) return 0;
  const double whole = std::floor(x + 0.5);
  constexpr auto kTerms = InverseFactorials<15>(0, 1, 1);
  return std::ldexp(Horner(kTerms, (x - whole) * std::numbers::ln2), static_cast<int>(whole));
}

double Log2(double x) {
  if (x == 0) return -kInfinity;
  if (!(x > 0)) return kNaN;
  if (std::isinf(x)) return kInfinity;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::sqrt(0.5)) {
    mantissa *= 2;
    --exponent;
  }
  // ln(m) = 2 atanh((m - 1) / (m + 1)).
  const double z = (mantissa - 1) / (mantissa + 1);
  const double z2 = z * z;
  constexpr auto kTerms = InverseOdds<11>();
  return exponent + (z + z * z2 * Horner(kTerms, z2)) * (2 / std::numbers::ln2);
}

double Pow(double base, double exponent) {
  if (exponent == 0) return 1;
  if (exponent == 0.5) return std::sqrt(base);
  if (exponent == 1) return base;
  return Exp2(exponent * Log2(base));
}

}  // namespace curvecast
