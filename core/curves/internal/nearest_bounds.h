#pragma once

// Cheap bounds on how near boxes and segments come to a point. Internal to NearestIndex.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "curvecast/core/curves/internal/bezier_range.h"
#include "curvecast/core/curves/internal/nearest_minima.h"
#include "curvecast/core/curves/internal/nearest_tree.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {

template <typename T>
inline Box<T> BoxAround(std::span<const T> points) {
  Box<T> box{points[0], points[0]};
  for (const T& point : points.subspan(1)) {
    CURVECAST_UNROLL(4)
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Component(box.min, axis) = std::min(Component(box.min, axis), Component(point, axis));
      Component(box.max, axis) = std::max(Component(box.max, axis), Component(point, axis));
    }
  }
  return box;
}

template <typename T>
double LargestIn(const Box<T>& box) {
  return std::max(LargestOf(box.min), LargestOf(box.max));
}

using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;

// Hands out the boxes of one group, the nearest to a point first, with no sorting. It works on
// four lanes, which every 64-bit processor has: a group is too little work to pay for a dispatch.
template <BuiltInPoint T>
class BoxQueue {
 public:
  struct Entry {
    float squared_gap;
    int box;
  };

  // Holds the boxes from `first` to `last`, both included, as far as the group has them.
  [[gnu::always_inline]] BoxQueue(const typename RunTree<T>::Group& group,
                                  const typename RunTree<T>::Coordinates& point, int first,
                                  int last)
      : front_(KeysOf(group, 0, point)), back_(KeysOf(group, 4, point)) {
    if (first <= 0 && last >= kBoxBits) return;
    front_ = ((kLanes < first) | (kLanes > last)) ? kGone : front_;
    back_ = ((kLanes + 4 < first) | (kLanes + 4 > last)) ? kGone : back_;
  }

  // The gap is infinite once none is left.
  [[gnu::always_inline]] Entry Pop() {
    Floats least = Min(front_, back_);
    least = Min(least, Floats{least[2], least[3], least[0], least[1]});
    least = Min(least, Floats{least[1], least[0], least[3], least[2]});
    front_ = front_ == least ? kGone : front_;
    back_ = back_ == least ? kGone : back_;
    return {least[0], std::bit_cast<Ints>(least)[0] & kBoxBits};
  }

 private:
  static_assert(RunTree<T>::kWidth == 8);
  static constexpr int kBoxBits = 7;
  static constexpr Ints kLanes = {0, 1, 2, 3};
  static constexpr float kGone = std::numeric_limits<float>::infinity();

  static Floats Min(Floats a, Floats b) { return a < b ? a : b; }
  static Floats Max(Floats a, Floats b) { return a > b ? a : b; }

  static Floats Load(const float* numbers) {
    Floats lanes;
    std::memcpy(&lanes, numbers, sizeof(lanes));
    return lanes;
  }

  // A key is a squared gap whose last three bits give way to the box's number.
  [[gnu::always_inline]] static Floats KeysOf(const typename RunTree<T>::Group& group, int from,
                                              const typename RunTree<T>::Coordinates& point) {
    // Not 0, since a program may have the processor drop the last bits of subnormal numbers.
    Floats sum = Floats{} + std::numeric_limits<float>::min();
    CURVECAST_UNROLL(4)
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      const Floats at = {point[axis], point[axis], point[axis], point[axis]};
      const Floats step =
          Max(Load(&group.min[axis][from]), Min(Load(&group.max[axis][from]), at)) - at;
      sum += step * step;
    }
    return std::bit_cast<Floats>((std::bit_cast<Ints>(sum) & ~kBoxBits) | (kLanes + from));
  }

  Floats front_;
  Floats back_;
};

struct ChordBound {
  // How far along the segment's chord its nearest point is, from 0 to 1.
  double share;
  // No place on the segment is nearer than this.
  double squared_gap;
};

// `offsets` lead from the point to a segment's control points. These all lie behind a plane that
// faces the nearest point of the chord, which is much tighter than the box of a slanting segment.
template <BuiltInPoint T>
[[gnu::always_inline]] inline ChordBound BoundByChord(std::span<const T> offsets) {
  const size_t count = offsets.size();
  // Below this, squares lose their digits.
  constexpr double kTiny = 0x1p-900;
  const T chord = offsets.back() - offsets.front();
  const double along = -Dot(offsets.front(), chord) / std::max(Dot(chord, chord), kTiny);
  const double share = std::min(std::max(along, 0.0), 1.0);
  const T towards = offsets.front() + chord * share;
  double depth = Dot(offsets.front(), towards);
  CURVECAST_UNROLL(4)
  for (size_t i = 1; i < count; ++i) depth = std::min(depth, Dot(offsets[i], towards));
  return {share, std::max(depth, 0.0) * (depth / std::max(Dot(towards, towards), kTiny))};
}

}  // namespace curvecast::internal
