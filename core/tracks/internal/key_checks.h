#pragma once

// The rules that a track's keys must keep.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/result.h"
#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast::internal {

// The size of a value, which is finite only if the value is. A built-in point gives its largest
// component, since its length overflows long before it does.
template <Point T>
double SizeOf(const T& value) {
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

// Whether every step of ValueAt stays finite.
template <Point T>
bool StaysFinite(const Piece<T>& piece) {
  if (piece.is_cubic()) {
    return std::isfinite(SizeOf(piece.value) + SizeOf(piece.linear) + SizeOf(piece.quadratic) +
                         SizeOf(piece.cubic));
  }
  const auto reach = piece.form == Form::kEased ? EaseBounds(piece.ease) : std::pair(0.0, 1.0);
  return std::isfinite(SizeOf<T>(piece.value + piece.linear * reach.first)) &&
         std::isfinite(SizeOf<T>(piece.value + piece.linear * reach.second));
}

// Checks all of key `i` that does not depend on its type. A first key is its own `previous_ms`.
[[nodiscard]] Result<> CheckKeyTiming(std::size_t i, double time_ms, double previous_ms,
                                      double first_ms, Interp interp, Ease ease);

// Checks one side of key `i`, which `side` names: "in" or "out".
template <Point T>
[[nodiscard]] Result<> CheckHandle(std::size_t i, const char* side, const std::optional<T>& slope,
                                   double weight) {
  if (const double size = slope ? SizeOf(*slope) : 0; !std::isfinite(size)) {
    return InvalidArgument("keys[{}].{}_slope: must be finite, got {}", i, side, size);
  }
  if (!(weight >= 0 && weight <= 1)) {
    return InvalidArgument("keys[{}].{}_weight: must be from 0 to 1, got {}", i, side, weight);
  }
  return {};
}

template <Point T>
[[nodiscard]] Result<> CheckKeys(std::span<const Key<T>> keys, TrackOptions options,
                                 Stages& stages) {
  if (options.rotation && kDimensions<T> != 4) {
    return InvalidArgument("rotation: needs 4 values (x, y, z, w) in each key, got {}",
                           kDimensions<T>);
  }
  if (keys.empty()) return InvalidArgument("keys: a track needs at least 1 key, got 0");
  for (const std::size_t i : stages.Loop(keys.size(), 30)) {
    const Key<T>& key = keys[i];
    const double previous_ms = keys[i > 0 ? i - 1 : 0].time_ms;
    Result<> timing =
        CheckKeyTiming(i, key.time_ms, previous_ms, keys[0].time_ms, key.interp, key.ease);
    if (!timing) return timing;
    if (const double size = SizeOf(key.value); !std::isfinite(size)) {
      return InvalidArgument("keys[{}].value: must be finite, got {}", i, size);
    }
    if (options.rotation && SizeOf(key.value) == 0) {
      return InvalidArgument("keys[{}].value: a rotation must not be all zeros", i);
    }
    if (Result<> in = CheckHandle(i, "in", key.in_slope, key.in_weight); !in) return in;
    if (Result<> out = CheckHandle(i, "out", key.out_slope, key.out_weight); !out) return out;
  }
  for (const std::size_t i : stages.Loop(keys.size() - 1, 60)) {
    if (StaysFinite(MakePiece(keys, i, options))) continue;
    if (keys[i].interp == Interp::kHermite) {
      return InvalidArgument(
          "keys[{}]: the way to the next key must not overflow; check the values and slopes", i);
    }
    return InvalidArgument(
        "keys[{}].value: the way to the next key must not overflow, got sizes {} and {}", i,
        SizeOf(keys[i].value), SizeOf(keys[i + 1].value));
  }
  return {};
}

}  // namespace curvecast::internal
