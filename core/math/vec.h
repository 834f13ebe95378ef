#pragma once

#include <array>
#include <cmath>
#include <concepts>

namespace curvecast {

// A point or a vector of 2, 3 or 4 numbers, written as `Vec3{1, 2, 3}`. An array of them is an
// array of doubles with no padding. One dimension is a plain `double`.
template <int N>
struct Vec {
  std::array<double, N> at;

  constexpr double& operator[](int axis) { return at[axis]; }
  constexpr double operator[](int axis) const { return at[axis]; }
  friend constexpr bool operator==(const Vec&, const Vec&) = default;
};

using Vec2 = Vec<2>;
using Vec3 = Vec<3>;
using Vec4 = Vec<4>;

// The vector whose every component is `component(axis)`. It is spelt out because compilers keep
// a loop over three axes in memory.
template <int N, typename Function>
[[gnu::always_inline]] constexpr Vec<N> MakeVec(Function component) {
  static_assert(N >= 2 && N <= 4);
  if constexpr (N == 2) return {component(0), component(1)};
  if constexpr (N == 3) return {component(0), component(1), component(2)};
  if constexpr (N == 4) return {component(0), component(1), component(2), component(3)};
}

template <int N>
constexpr Vec<N> operator+(const Vec<N>& a, const Vec<N>& b) {
  return MakeVec<N>([&](int i) { return a[i] + b[i]; });
}

template <int N>
constexpr Vec<N> operator-(const Vec<N>& a, const Vec<N>& b) {
  return MakeVec<N>([&](int i) { return a[i] - b[i]; });
}

template <int N>
constexpr Vec<N> operator*(const Vec<N>& a, double factor) {
  return MakeVec<N>([&](int i) { return a[i] * factor; });
}

template <int N>
constexpr Vec<N> operator/(const Vec<N>& a, double divisor) {
  return MakeVec<N>([&](int i) { return a[i] / divisor; });
}

constexpr double Dot(double a, double b) { return a * b; }

// Sums from the first axis to the last. Vector code keeps that order, to get the same bits.
template <int N>
constexpr double Dot(const Vec<N>& a, const Vec<N>& b) {
  double sum = a[0] * b[0] + a[1] * b[1];
  if constexpr (N > 2) sum += a[2] * b[2];
  if constexpr (N > 3) sum += a[3] * b[3];
  return sum;
}

inline double Length(double a) { return std::abs(a); }

template <int N>
double Length(const Vec<N>& a) {
  return std::sqrt(Dot(a, a));
}

// A type of your own may have a member `length()` in place of a free function `Length`.
template <typename T>
requires requires(const T& a) {
  { a.length() } -> std::convertible_to<double>;
}
double Length(const T& a) { return a.length(); }

// What curves and tracks need of their points and values.
template <typename T>
concept Point = std::copyable<T> && requires(const T& a, double number) {
  { a + a } -> std::convertible_to<T>;
  { a - a } -> std::convertible_to<T>;
  { a* number } -> std::convertible_to<T>;
  { a / number } -> std::convertible_to<T>;
  { Length(a) } -> std::convertible_to<double>;
};

// The number of components of a built-in point type, and 0 for a type of your own.
template <typename T>
inline constexpr int kDimensions = 0;
template <>
inline constexpr int kDimensions<double> = 1;
template <int N>
inline constexpr int kDimensions<Vec<N>> = N;

// The types that are compiled into the library, and so give the same bits everywhere.
template <typename T>
concept BuiltInPoint = (kDimensions<T> > 0);

// One component of a built-in point, so that code can serve a scalar and a vector alike.
constexpr double& Component(double& point, int /*axis*/) { return point; }
constexpr double Component(const double& point, int /*axis*/) { return point; }
template <int N>
constexpr double& Component(Vec<N>& point, int axis) {
  return point[axis];
}
template <int N>
constexpr double Component(const Vec<N>& point, int axis) {
  return point[axis];
}

}  // namespace curvecast
