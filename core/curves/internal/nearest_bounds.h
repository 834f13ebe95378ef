#pragma once

// Cheap bounds on how near boxes and segments come to a point. Internal to NearestIndex.

#include <algorithm>
#include <array>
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

inline constexpr Ints kFourLanes = {0, 1, 2, 3};
inline constexpr float kGone = std::numeric_limits<float>::infinity();

[[gnu::always_inline]] inline Floats Min(Floats a, Floats b) { return a < b ? a : b; }
[[gnu::always_inline]] inline Floats Max(Floats a, Floats b) { return a > b ? a : b; }

[[gnu::always_inline]] inline Floats LeastInEachLane(Floats lanes) {
  lanes = Min(lanes, Floats{lanes[2], lanes[3], lanes[0], lanes[1]});
  return Min(lanes, Floats{lanes[1], lanes[0], lanes[3], lanes[2]});
}

// Hands out the boxes of one group, the nearest to a point first, with no sorting. It works on
// four lanes, which every 64-bit processor has: a group is too little work to pay for a dispatch.
template <BuiltInPoint T>
class BoxQueue {
 public:
  struct Entry {
    float squared_gap;
    int box;
  };

  BoxQueue() = default;
  // Holds the boxes from `first` to `last`, both included, as far as the group has them.
  [[gnu::always_inline]] BoxQueue(const typename RunTree<T>::Group& group,
                                  const typename RunTree<T>::Coordinates& point, int first,
                                  int last)
      : front_(KeysOf(group, 0, point)), back_(KeysOf(group, 4, point)) {
    if (first <= 0 && last >= kBoxBits) return;
    front_ = ((kFourLanes < first) | (kFourLanes > last)) ? kGone : front_;
    back_ = ((kFourLanes + 4 < first) | (kFourLanes + 4 > last)) ? kGone : back_;
  }

  // The gap is infinite once none is left.
  [[gnu::always_inline]] Entry Pop() {
    const Floats least = LeastInEachLane(Min(front_, back_));
    front_ = front_ == least ? kGone : front_;
    back_ = back_ == least ? kGone : back_;
    return {least[0], std::bit_cast<Ints>(least)[0] & kBoxBits};
  }

 private:
  static_assert(RunTree<T>::kWidth == 8);
  static constexpr int kBoxBits = 7;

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
    return std::bit_cast<Floats>((std::bit_cast<Ints>(sum) & ~kBoxBits) | (kFourLanes + from));
  }

  Floats front_;
  Floats back_;
};

// The gap to the next box of each of several queues, and which of those is the least.
class QueueHeads {
 public:
  static constexpr int kMost = 24;

  struct Head {
    // Rounded down a little.
    float squared_gap;
    int queue;
  };

  QueueHeads() { keys_.fill(Floats{} + kGone); }

  [[gnu::always_inline]] void Set(int queue, float squared_gap) {
    // An infinite gap with the queue's number in its last bits would not be a number.
    const int key = (std::bit_cast<int32_t>(std::min(squared_gap, 0x1p127F)) & ~kQueueBits) | queue;
    // Storing one lane would stall the loads of Least.
    Floats& four = keys_[queue / 4];
    four = kFourLanes == queue % 4 ? std::bit_cast<Floats>(Ints{} + key) : four;
  }

  [[nodiscard, gnu::always_inline]] Head Least() const {
    const Floats least = LeastInEachLane(
        Min(Min(Min(keys_[0], keys_[1]), Min(keys_[2], keys_[3])), Min(keys_[4], keys_[5])));
    const int key = std::bit_cast<Ints>(least)[0];
    return {std::bit_cast<float>(key & ~kQueueBits), key & kQueueBits};
  }

 private:
  static constexpr int kQueueBits = 31;

  std::array<Floats, kMost / 4> keys_;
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
