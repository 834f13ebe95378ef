#pragma once

// Boxes around runs of a spline's segments. Internal to NearestIndex.

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "curvecast/core/curves/internal/spline_segments.h"

namespace curvecast::internal {

// Level 0 has a box around each segment's control points, and each level above it a box around
// every eight of the one below. Runs keep to the spline's order, so a window cuts the tree cleanly.
//
// Boxes only rule segments out, so floats will do, which halves both the work and the cache misses.
// They are in the tree's own units, counted from the spline's middle.
template <BuiltInPoint T>
class RunTree {
 public:
  static constexpr int kWidthBits = 3;
  static constexpr int kWidth = 1 << kWidthBits;

  using Coordinates = std::array<float, kDimensions<T>>;

  // Neighbouring boxes, laid out to be measured side by side.
  struct alignas(64) Group {
    std::array<std::array<float, kWidth>, kDimensions<T>> min, max;
  };

  // It is of no use until this has returned without a pause.
  void Build(const SegmentChain<T>& chain, int segment_count, Stages& stages);

  // `point` in the tree's units. One that is very far away is moved nearer to every box.
  [[nodiscard]] Coordinates CoordinatesOf(const T& point) const {
    constexpr double kFar = 0x1p40;
    Coordinates coordinates;
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      const double offset = (Component(point, axis) - Component(middle_, axis)) * scale_;
      coordinates[axis] = static_cast<float>(std::clamp(offset, -kFar, kFar));
    }
    return coordinates;
  }
  // The tree's units in one of the spline's.
  [[nodiscard]] double scale() const { return scale_; }
  // The most that the squared gap to a box comes to in floats, if it is truly within `gap` units.
  [[nodiscard]] float SquaredLimit(double gap) const {
    // The boxes and the point were each rounded to 2^-24 of their size, and so is each step after.
    constexpr double kRounding = 0x1p-20;
    const double limit = std::min(gap + kRounding * (gap + radius_), 0x1p50);
    return static_cast<float>(limit * limit);
  }

  // The level that is a single group.
  [[nodiscard]] int top_level() const { return top_level_; }
  // The boxes inside box number `parent` of the level above.
  [[nodiscard]] const Group& GroupAt(int level, int parent) const {
    return groups_[level_starts_[level] + parent];
  }
  // The largest coordinate of any control point, without its sign.
  [[nodiscard]] double largest() const { return largest_; }

  [[nodiscard]] size_t HeapBytes() const { return groups_.capacity() * sizeof(Group); }

 private:
  // Enough for as many segments as an int counts.
  static constexpr int kMostLevels = 31 / kWidthBits + 1;

  void LayOut(const SegmentChain<T>& chain, int segment_count);

  std::vector<Group> groups_;
  std::array<int, kMostLevels + 1> level_starts_{};
  int top_level_ = -1;
  double largest_ = 0;
  T middle_{};
  double scale_ = 1;
  // No box reaches farther from the middle on any axis, in the tree's units. At least 1.
  double radius_ = 1;
};

extern template class RunTree<double>;
extern template class RunTree<Vec2>;
extern template class RunTree<Vec3>;
extern template class RunTree<Vec4>;

}  // namespace curvecast::internal
