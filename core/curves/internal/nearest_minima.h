#pragma once

// Where one Bézier segment comes locally nearest to a point. Internal to NearestIndex.
//
// The gap shrinks or grows with the sign of its "slope", offset(t) . velocity(t), a polynomial. In
// Bernstein form that has no more roots than its coefficients have changes of sign. So halving a
// segment until each piece has at most one change finds every minimum.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {

// The largest component, without its sign.
template <BuiltInPoint T>
inline double LargestOf(const T& v) {
  double largest = 0;
  CURVECAST_UNROLL(4)
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    largest = std::max(largest, std::abs(Component(v, axis)));
  }
  return largest;
}

// A power of two that brings `size` near to 1. Scaling by it loses no digits, and keeps products
// from overflowing or vanishing.
inline double UnitScale(double size) {
  const uint64_t exponent = std::bit_cast<uint64_t>(std::clamp(size, 0x1p-1000, 0x1p1000)) >> 52;
  return std::bit_cast<double>((2046 - exponent) << 52);
}

// Pascal's triangle, as far as the slope of a segment of the highest degree needs.
class Binomials {
 public:
  constexpr Binomials() {
    for (size_t n = 0; n < kRows; ++n) {
      double* row = &values_[StartOf(n)];
      row[0] = row[n] = 1;
      for (size_t k = 1; k < n; ++k) row[k] = (*this)[n - 1][k - 1] + (*this)[n - 1][k];
    }
  }

  // Row `n`, which has n + 1 numbers.
  [[gnu::always_inline]] constexpr const double* operator[](size_t n) const {
    return &values_[StartOf(n)];
  }

 private:
  static constexpr size_t kRows = size_t{2} * kMaxBezierPoints;
  [[gnu::always_inline]] static constexpr size_t StartOf(size_t n) { return n * (n + 1) / 2; }

  std::array<double, kRows*(kRows + 1) / 2> values_{};
};

#ifdef __wasm__
// Made when the module starts. As a constant, it would be 7 KB of the download.
inline Binomials MakeBinomials() { return {}; }
inline const Binomials kBinomials = MakeBinomials();
#else
inline constexpr Binomials kBinomials;
#endif

// The one root of a polynomial in Bernstein form that is negative after 0 and positive before 1.
// Newton's method, which falls back on halving the bracket where it strays or stalls.
template <size_t kCapacity>
[[gnu::always_inline]] inline double RisingRoot(const std::array<double, kCapacity>& coefficients,
                                                size_t count) {
  constexpr int kMostSteps = 128;
  constexpr double kConverged = 0x1p-52;
  const double first = coefficients[0];
  const double last = coefficients[count - 1];
  double low = 0;
  double high = 1;
  double last_step = 1;
  double t = first < 0 && last > 0 ? first / (first - last) : 0.5;
  for (int i = 0; i < kMostSteps && last_step > kConverged; ++i) {
    std::array<double, kCapacity> work = coefficients;
    CURVECAST_UNROLL(6)
    for (size_t left = count - 1; left > 1; --left) {
      CURVECAST_UNROLL(6)
      for (size_t k = 0; k < left; ++k) work[k] = Blend(work[k], work[k + 1], t);
    }
    const double value = Blend(work[0], work[1], t);
    if (value == 0) return t;
    (value < 0 ? low : high) = t;

    const double derivative = (work[1] - work[0]) * static_cast<double>(count - 1);
    const double step = derivative > 0 ? value / derivative : 2;
    const bool is_sound = t - step >= low && t - step <= high && std::abs(step) <= last_step / 2;
    if (!is_sound && std::abs(step) <= 4 * kConverged) return t;
    last_step = is_sound ? std::abs(step) : high - low;
    t = is_sound ? t - step : (low + high) / 2;
  }
  return t;
}

// A segment as seen from a point. Its degree is kMaxDegree, or any up to that if it is
// kMaxBezierPoints, and with kSmallCode.
template <BuiltInPoint T, size_t kMaxDegree>
class SegmentFromPoint {
 public:
  // `start_offset` leads from the point to the segment's start, and has been multiplied by `scale`.
  SegmentFromPoint(const T& start_offset, std::span<const T> velocity, double scale)
      : degree_(velocity.size()) {
    double top_speed = 0;
    const size_t n = degree();
    CURVECAST_UNROLL(4)
    for (size_t i = 0; i < n; ++i) top_speed = std::max(top_speed, LargestOf(velocity[i]));
    // Only the slope's sign and roots count, so the velocity can have a scale of its own.
    const double speed_scale = UnitScale(top_speed);
    const double leg_share = 1 / static_cast<double>(degree());
    T travelled{};
    whole_.offsets[0] = start_offset;
    CURVECAST_UNROLL(4)
    for (size_t i = 0; i < n; ++i) {
      travelled = travelled + velocity[i] * scale;
      whole_.offsets[i + 1] = start_offset + travelled * leg_share;
      whole_.velocity[i] = velocity[i] * speed_scale;
    }
    offset_sizes_ = SizesOf({whole_.offsets.data(), degree() + 1});
    velocity_sizes_ = SizesOf({whole_.velocity.data(), degree()});
  }

  // Calls `visit(t)` for each local minimum of the gap from `from` up to `to`, and for some places
  // where the gap grows or stays level. A gap that shrinks all the way to `to` gives no call: its
  // minimum belongs to what follows.
  template <typename Visit>
  void ForEachMinimum(double from, double to, Visit visit) const {
    // The piece in hand is number `index` of `parts`. Counting them takes the place of a stack.
    uint64_t index = 0;
    uint64_t parts = 1;
    while (index < parts) {
      const double share = 1 / static_cast<double>(parts);
      const double t0 = Blend(from, to, static_cast<double>(index) * share);
      const double t1 = Blend(from, to, static_cast<double>(index + 1) * share);
      const Slope slope = SlopeOf(t0 == 0 && t1 == 1 ? whole_ : Cut(t0, t1));
      if (slope.sign_changes > 1 && parts < kMostParts) {
        index *= 2;
        parts *= 2;
        continue;
      }
      if (!slope.starts_falling || slope.sign_changes > 1) {
        visit(t0);
      } else if (slope.sign_changes == 1) {
        visit(t0 + (t1 - t0) * RisingRoot(slope.coefficients, 2 * degree()));
      }
      for (++index; index % 2 == 0; index /= 2) parts /= 2;
    }
  }

 private:
  // Finer pieces than these are a few steps of a double wide.
  static constexpr uint64_t kMostParts = uint64_t{1} << 50;
  // The error of a control point after cutting, beside the largest of the whole segment.
  static constexpr double kRounding = 0x1p-49;

  struct Piece {
    std::array<T, kMaxDegree + 1> offsets{};
    std::array<T, kMaxDegree> velocity{};
  };

  // A slope that is all rounding counts as level: it neither falls nor changes sign.
  struct Slope {
    std::array<double, 2 * kMaxDegree> coefficients{};
    bool starts_falling = false;
    int sign_changes = 0;
  };

  // A constant for the usual degrees, so that their loops unroll.
  [[nodiscard]] size_t degree() const {
    return kMaxDegree < kMaxBezierPoints && !kSmallCode ? kMaxDegree : degree_;
  }

  // For each axis, the largest of the points' components.
  [[gnu::always_inline]] static T SizesOf(std::span<const T> points) {
    T sizes{};
    CURVECAST_UNROLL(4)
    for (const T& point : points) {
      CURVECAST_UNROLL(4)
      for (int axis = 0; axis < kDimensions<T>; ++axis) {
        Component(sizes, axis) = std::max(Component(sizes, axis), std::abs(Component(point, axis)));
      }
    }
    return sizes;
  }

  [[nodiscard]] Piece Cut(double t0, double t1) const {
    Piece piece = whole_;
    for (const std::span<T> points : {std::span<T>(piece.offsets.data(), degree() + 1),
                                      std::span<T>(piece.velocity.data(), degree())}) {
      if (t1 < 1) KeepBefore(points, t1);
      if (t0 > 0) KeepAfter(points, t0 / t1);
    }
    return piece;
  }

  // Multiplying anew for each piece keeps the digits that halving the product would lose where both
  // factors are small, as for a point next to a cusp.
  [[nodiscard]] Slope SlopeOf(const Piece& piece) const {
    const size_t n = degree();
    Slope slope;
    CURVECAST_UNROLL(6)
    for (size_t i = 0; i <= n; ++i) {
      CURVECAST_UNROLL(6)
      for (size_t j = 0; j < n; ++j) {
        const double weight = kBinomials[n][i] * kBinomials[n - 1][j];
        slope.coefficients[i + j] += weight * Dot(piece.offsets[i], piece.velocity[j]);
      }
    }

    double largest = 0;
    double previous = 0;
    CURVECAST_UNROLL(6)
    for (size_t k = 0; k < 2 * n; ++k) {
      const double coefficient = slope.coefficients[k] /= kBinomials[2 * n - 1][k];
      if (coefficient == 0) continue;
      if (previous == 0) {
        slope.starts_falling = coefficient < 0;
      } else if ((previous < 0) != (coefficient < 0)) {
        ++slope.sign_changes;
      }
      previous = coefficient;
      largest = std::max(largest, std::abs(coefficient));
    }

    const double terms = Dot(offset_sizes_, SizesOf({piece.velocity.data(), degree()})) +
                         Dot(velocity_sizes_, SizesOf({piece.offsets.data(), degree() + 1}));
    return largest > kRounding * terms ? slope : Slope{};
  }

  size_t degree_;
  Piece whole_;
  T offset_sizes_{};
  T velocity_sizes_{};
};

}  // namespace curvecast::internal
