#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "curvecast/core/result.h"
#include "curvecast/core/tracks/key.h"

// The meaning of a key, shared by TrackView and Track so that they give the same bits.
namespace curvecast::internal {

// A track from one key up to the next, as a polynomial in the fraction of that time.
template <Point T>
struct alignas(64) Piece {
  // Vector code loads four numbers from a Vec3, so a number must follow each of these four.
  T value;
  T linear;
  T quadratic;  // This and the next count only for Interp::kCubic.
  T cubic;
  double start_ms;
  // Infinite for a piece that holds its value, which keeps its fraction at 0.
  double length_ms;
  Interp interp;  // Never kStep: that is a kLinear which holds.
  Ease ease;

  [[nodiscard]] double Fraction(double time_ms) const { return (time_ms - start_ms) / length_ms; }

  // track_batch.cc takes the same steps on vectors. Change both together.
  [[nodiscard]] T AtFraction(double fraction) const {
    // Adding zero would lose the sign of -0, and may change a value of a user's own type.
    if (fraction == 0) return value;
    if (interp == Interp::kLinear) return value + linear * fraction;
    if (interp == Interp::kEased) return value + linear * Eased(ease, fraction);
    return value + (linear + (quadratic + cubic * fraction) * fraction) * fraction;
  }

  [[nodiscard]] T At(double time_ms) const { return AtFraction(Fraction(time_ms)); }
};

// Whether time passes between key `i` and a next one: it is neither the last nor before a jump.
template <Point T>
bool Lasts(std::span<const Key<T>> keys, std::size_t i) {
  return i + 1 < keys.size() && keys[i].time_ms < keys[i + 1].time_ms;
}

// The Catmull-Rom slope at key `i`, times `length_ms`.
template <Point T>
T CubicTangent(std::span<const Key<T>> keys, std::size_t i, double length_ms) {
  const Key<T>& before = keys[i > 0 && Lasts(keys, i - 1) ? i - 1 : i];
  const Key<T>& after = keys[Lasts(keys, i) ? i + 1 : i];
  return (after.value - before.value) * (length_ms / (after.time_ms - before.time_ms));
}

// The piece that starts at key `i`.
template <Point T>
Piece<T> MakePiece(std::span<const Key<T>> keys, std::size_t i) {
  const Key<T>& key = keys[i];
  const T zero = key.value * 0.0;
  if (key.interp == Interp::kStep || !Lasts(keys, i)) {
    constexpr double kForever = std::numeric_limits<double>::infinity();
    return {key.value, zero, zero, zero, key.time_ms, kForever, Interp::kLinear, key.ease};
  }
  const double length_ms = keys[i + 1].time_ms - key.time_ms;
  const T change = keys[i + 1].value - key.value;
  if (key.interp != Interp::kCubic) {
    return {key.value, change, zero, zero, key.time_ms, length_ms, key.interp, key.ease};
  }
  const T leaving = CubicTangent(keys, i, length_ms);
  const T arriving = CubicTangent(keys, i + 1, length_ms);
  const T cubic = (leaving - change) + (arriving - change);
  const T quadratic = (change - leaving) - cubic;
  return {key.value, leaving, quadratic, cubic, key.time_ms, length_ms, key.interp, key.ease};
}

// The size of a value, which is finite only if the value is. A built-in point gives its largest
// component, since its length overflows long before it does.
template <Point T>
double Magnitude(const T& value) {
  if constexpr (BuiltInPoint<T>) {
    double largest = 0;
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      const double component = Component(value, axis);
      if (!std::isfinite(component)) return component;
      largest = std::max(largest, std::abs(component));
    }
    return largest;
  } else {
    return Length(value);
  }
}

// Whether every step of AtFraction stays finite.
template <Point T>
bool StaysFinite(const Piece<T>& piece) {
  if (piece.interp == Interp::kCubic) {
    return std::isfinite(Magnitude(piece.value) + Magnitude(piece.linear) +
                         Magnitude(piece.quadratic) + Magnitude(piece.cubic));
  }
  const auto reach = piece.interp == Interp::kEased ? EaseBounds(piece.ease) : std::pair(0.0, 1.0);
  return std::isfinite(Magnitude<T>(piece.value + piece.linear * reach.first)) &&
         std::isfinite(Magnitude<T>(piece.value + piece.linear * reach.second));
}

// Checks all of key `i` that does not depend on its type. A first key is its own `previous_ms`.
[[nodiscard]] Result<> CheckKeyTiming(std::size_t i, double time_ms, double previous_ms,
                                      double first_ms, Interp interp, Ease ease);

template <Point T>
[[nodiscard]] Result<> CheckKeys(std::span<const Key<T>> keys) {
  if (keys.empty()) return InvalidArgument("keys: a track needs at least 1 key, got 0");
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Key<T>& key = keys[i];
    const double previous_ms = keys[i > 0 ? i - 1 : 0].time_ms;
    Result<> timing =
        CheckKeyTiming(i, key.time_ms, previous_ms, keys[0].time_ms, key.interp, key.ease);
    if (!timing) return timing;
    if (const double size = Magnitude(key.value); !std::isfinite(size)) {
      return InvalidArgument("keys[{}].value: must be finite, got {}", i, size);
    }
  }
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    if (StaysFinite(MakePiece(keys, i))) continue;
    return InvalidArgument(
        "keys[{}].value: the way to the next key must not overflow, got sizes {} and {}", i,
        Magnitude(keys[i].value), Magnitude(keys[i + 1].value));
  }
  return {};
}

}  // namespace curvecast::internal
