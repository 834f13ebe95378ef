#pragma once

#include <optional>

#include "curvecast/core/motion/internal/way.h"

namespace curvecast::internal {

// Finds, on an edited spline, the places of the spline as it was.
//
// The control points are paired: by index if there are as many, and otherwise those of the
// unchanged runs at the front and the back. Between two pairs of joints a place keeps its share of
// the distance, so on an unchanged segment it does not move.
class PointMap {
 public:
  // Both must outlive this.
  PointMap(const Way& was, const Way& is);

  // From a distance along the old path to one along the new.
  [[nodiscard]] double At(double distance) const;

 private:
  // The distances of one place.
  struct Pair {
    double was;
    double is;
  };

  [[nodiscard]] size_t PointOf(const Way& way, size_t pair) const;
  // The first pair of joints from `pair` on, going by `step`.
  [[nodiscard]] std::optional<Pair> JointFrom(ptrdiff_t pair, int step) const;

  const Way& was_;
  const Way& is_;
  size_t front_ = 0;
  // Those at the front, and then those at the back.
  size_t pairs_ = 0;
};

}  // namespace curvecast::internal
