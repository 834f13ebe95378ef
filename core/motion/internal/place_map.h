#pragma once

#include <optional>

#include "curvecast/core/motion/internal/course.h"

namespace curvecast::internal {

// Finds, on an edited path, the places of the path as it was.
//
// The control points are paired: by index if there are as many, and otherwise those of the
// unchanged runs at the front and the back. Between two pairs of joints a place keeps its share of
// the distance, so on an unchanged segment it does not move.
class PlaceMap {
 public:
  // Both must outlive this.
  PlaceMap(const Course& was, const Course& is);

  // From a distance along the old path to one along the new.
  [[nodiscard]] double At(double distance) const;

 private:
  // The distances of one place.
  struct Pair {
    double was;
    double is;
  };

  [[nodiscard]] size_t PointOf(const Course& course, size_t pair) const;
  // The first pair of joints from `pair` on, going by `step`.
  [[nodiscard]] std::optional<Pair> JointFrom(ptrdiff_t pair, int step) const;

  const Course& was_;
  const Course& is_;
  size_t front_ = 0;
  // Those at the front, and then those at the back.
  size_t pairs_ = 0;
};

}  // namespace curvecast::internal
