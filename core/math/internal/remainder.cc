#include "curvecast/core/math/internal/remainder.h"

#include <cmath>
#include <cstdint>

namespace curvecast {
namespace {

double HighHalf(double x) {
  const double scaled = x * internal::kSplitFactor;
  return scaled - (scaled - x);
}

// What rounding took from a * b (Dekker).
double ProductError(double a, double b) {
  const double a_high = HighHalf(a);
  const double b_high = HighHalf(b);
  const double a_low = a - a_high;
  const double b_low = b - b_high;
  return (a_high * b_high - a * b) + a_high * b_low + a_low * b_high + a_low * b_low;
}

}  // namespace

double Remainder(double dividend, double divisor) {
  if (dividend < divisor) return dividend;
  const double quotient = dividend / divisor;
  const bool quick = quotient < internal::kMaxQuickQuotient && internal::IsQuickDivisor(divisor);
  if (!quick) return std::fmod(dividend, divisor);
  const auto whole = static_cast<double>(static_cast<std::int64_t>(quotient));
  const double rest = (dividend - whole * divisor) - ProductError(whole, divisor);
  // The division may have rounded up to the next whole number.
  return rest < 0 ? rest + divisor : rest;
}

}  // namespace curvecast
