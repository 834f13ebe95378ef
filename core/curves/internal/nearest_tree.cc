#include "curvecast/core/curves/internal/nearest_tree.h"

#include <algorithm>
#include <limits>

#include "curvecast/core/curves/internal/nearest_bounds.h"
#include "curvecast/core/curves/internal/nearest_minima.h"
#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {

template <BuiltInPoint T>
void RunTree<T>::LayOut(const SegmentChain<T>& chain, int segment_count) {
  const Box<T> whole = BoxAround<T>(chain.points);
  largest_ = LargestIn(whole);
  middle_ = whole.min / 2 + whole.max / 2;
  const double radius = std::max(LargestOf(whole.max - middle_), LargestOf(whole.min - middle_));
  scale_ = UnitScale(radius);
  radius_ = std::max(radius * scale_, 1.0);

  for (int count = segment_count; top_level_ < 0 || count > 1;) {
    count = (count - 1) / kWidth + 1;
    ++top_level_;
    level_starts_[top_level_ + 1] = level_starts_[top_level_] + count;
  }
  groups_.reserve(level_starts_[top_level_ + 1]);
}

template <BuiltInPoint T>
void RunTree<T>::Build(const SegmentChain<T>& chain, int segment_count, Stages& stages) {
  if (stages.Once(5 * static_cast<int64_t>(chain.points.size()))) LayOut(chain, segment_count);
  if (stages.paused()) return;
  Group empty;
  for (auto& row : empty.min) row.fill(std::numeric_limits<float>::infinity());
  for (auto& row : empty.max) row.fill(-std::numeric_limits<float>::infinity());
  const IndexRange added = stages.Loop(level_starts_[top_level_ + 1], sizeof(Group));
  groups_.insert(groups_.end(), added.to - added.from, empty);

  const auto set = [&](int level, size_t box, int axis, float low, float high) {
    Group& group = groups_[level_starts_[level] + box / kWidth];
    group.min[axis][box % kWidth] = low;
    group.max[axis][box % kWidth] = high;
  };
  for (const size_t segment : stages.Loop(segment_count, 40)) {
    Spend(1);
    const Box<T> box = BoxAround(chain.PointsOf(segment));
    const Coordinates low = CoordinatesOf(box.min);
    const Coordinates high = CoordinatesOf(box.max);
    for (int axis = 0; axis < kDimensions<T>; ++axis) set(0, segment, axis, low[axis], high[axis]);
  }
  for (int level = 1; level <= top_level_; ++level) {
    for (const size_t box : stages.Loop(level_starts_[level] - level_starts_[level - 1], 60)) {
      const Group& inside = GroupAt(level - 1, static_cast<int>(box));
      for (int axis = 0; axis < kDimensions<T>; ++axis) {
        set(level, box, axis, std::ranges::min(inside.min[axis]),
            std::ranges::max(inside.max[axis]));
      }
    }
  }
}

template class RunTree<double>;
template class RunTree<Vec2>;
template class RunTree<Vec3>;
template class RunTree<Vec4>;

}  // namespace curvecast::internal
