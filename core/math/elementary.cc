#include "curvecast/core/math/elementary.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

#include "curvecast/core/math/internal/series_terms.h"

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

// Taylor terms 1 / (2i + 3), which follow the first term of atanh.
template <size_t N>
constexpr std::array<double, N> InverseOdds() {
  std::array<double, N> terms{};
  for (size_t i = 0; i < N; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
  return terms;
}

// An angle as whole quarter turns and a rest within an eighth of a turn of 0.
struct ReducedAngle {
  explicit ReducedAngle(double angle) {
    using internal::kHalfPi;
    // Past this, an exact remainder by the nearest double keeps the result in range.
    if (std::abs(angle) > 1e6) angle = std::fmod(angle, 2 * kPi);
    const double whole = std::floor(angle * (2 / kPi) + 0.5);
    turns = static_cast<int>(whole);
    x = ((angle - whole * kHalfPi[0]) - whole * kHalfPi[1]) - whole * kHalfPi[2];
  }

  // The sine of the angle plus a number of quarter turns.
  [[nodiscard]] double ShiftedSin(int quarter_turns) const {
    const double x2 = x * x;
    const int quadrant = (turns + quarter_turns) & 3;
    const double value = quadrant % 2 == 0 ? x - x * x2 * Horner(internal::kSinTerms, x2)
                                           : 1 - x2 * Horner(internal::kCosTerms, x2);
    return quadrant < 2 ? value : -value;
  }

  int turns;
  double x;
};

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

double Sin(double angle) { return std::isfinite(angle) ? ReducedAngle(angle).ShiftedSin(0) : kNaN; }

double Cos(double angle) { return std::isfinite(angle) ? ReducedAngle(angle).ShiftedSin(1) : kNaN; }

SineAndCosine SinCos(double angle) {
  if (!std::isfinite(angle)) return {kNaN, kNaN};
  const ReducedAngle reduced(angle);
  return {reduced.ShiftedSin(0), reduced.ShiftedSin(1)};
}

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
  return std::ldexp(Horner(internal::kExpTerms, (x - whole) * std::numbers::ln2),
                    static_cast<int>(whole));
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
