#pragma once

// Elementary functions that give the same bits on every machine. The C library's do not: one glibc
// picks different code on different processors. These use only + - * / sqrt and exact functions,
// and are within a few ulp of the true value.

namespace curvecast {

inline constexpr double kPi = 3.141592653589793;

// Angles are radians. Not a number for an angle that is not finite.
[[nodiscard]] double Sin(double angle);
[[nodiscard]] double Cos(double angle);

// Both for little more than the price of one.
struct SineAndCosine {
  double sine;
  double cosine;
};
[[nodiscard]] SineAndCosine SinCos(double angle);

// The angle of (x, y), from -pi to pi. 0 for the origin.
[[nodiscard]] double Atan2(double y, double x);

// 2 to the power of `x`. Exact for a whole `x`.
[[nodiscard]] double Exp2(double x);

// The logarithm to base 2 of `x` > 0. Exact for a power of two.
[[nodiscard]] double Log2(double x);

// `base` >= 0 to the power of `exponent`. Exponents 0, 0.5 and 1 are correctly rounded.
[[nodiscard]] double Pow(double base, double exponent);

}  // namespace curvecast
