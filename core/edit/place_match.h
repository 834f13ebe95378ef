#pragma once

#include "curvecast/core/bake/simplify.h"
#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/edit/spline_edit.h"

namespace curvecast {

// Finds the places of a spline on what an edit has made of it. It keeps their order. Where the
// shape is the same, so is every place. Both paths must outlive it.
class PlaceMatch {
 public:
  // What becomes of a place on a stretch whose shape has changed.
  enum class Rule {
    kNearest,  // It goes to the nearest place on the new stretch.
    kShare,    // It keeps its share of its segment's length. For edits that only move points.
  };

  // `after` was made from the edit's spec.
  PlaceMatch(const Path<Vec4>& before, const SplineEdit& edit, const Path<Vec4>& after, Rule rule);

  // From a distance, 0 to the old length, to the new distance. It never falls, so if the seam of a
  // closed spline has moved, it runs below 0 or past the new length.
  [[nodiscard]] double After(double distance) const { return distances_.After(distance); }
  // The other way, from 0 to the new length. What an extension has added is at the old end.
  [[nodiscard]] double Before(double distance) const;

  // The point of the new spline that has the place of an old point, if there is one.
  [[nodiscard]] std::optional<size_t> PointAfter(size_t point) const;

  // The furthest that a place was found to be from its match. 0 under kShare.
  [[nodiscard]] double error() const { return error_; }

 private:
  // The distances of one place.
  struct Pair {
    double before;
    double after;
  };

  [[nodiscard]] std::vector<Pair> SharedJoints(const SplineEdit& edit) const;
  void AddEnds(std::vector<Pair>& pairs);
  [[nodiscard]] bool IsUnchanged(const Pair& from, const Pair& to) const;
  void AddNearest(const Pair& from, const Pair& to);
  [[nodiscard]] const NearestIndex<Vec4>& Index();

  const Path<Vec4>& before_;
  const Path<Vec4>& after_;
  Rule rule_;
  // Positions and distances that are nearer than this differ by rounding alone.
  double slack_;
  std::optional<NearestIndex<Vec4>> index_;
  // For each old point, its new index.
  std::vector<std::optional<size_t>> heirs_;
  DistanceMap distances_;
  double error_ = 0;
};

}  // namespace curvecast
