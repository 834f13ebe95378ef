#pragma once

#include "curvecast/core/motion/internal/point_map.h"

namespace curvecast::internal {

// Finds, on an edited spline or route, the places of the one that was.
//
// Two splines are matched by their points. With a route, a place that is still there on a spline of
// the same name stays that place. Any other is matched leg by leg, as points are.
class PlaceMap {
 public:
  // Both must outlive this. If they pass a place a different number of times, `by_ends` matches
  // their last passes, and not the nearest.
  PlaceMap(const Way& was, const Way& is, bool by_ends = false);

  // From a distance along the old way to one along the new.
  [[nodiscard]] double At(double distance) const;

 private:
  // Nothing if the new way does not pass the place `distance`, which is on the stretch `on`.
  [[nodiscard]] std::optional<double> SamePlace(const Way::Stretch& on, double distance) const;
  [[nodiscard]] double ByLegs(size_t stretch, double distance) const;

  const Way& was_;
  const Way& is_;
  bool by_ends_;
  // Set if both are splines.
  std::optional<PointMap> points_;
};

// Each distance along `way` at which it passes `distance` on the spline called `name`, in order.
[[nodiscard]] std::vector<double> PassesOf(const Way& way, const std::string& name,
                                           double distance);

}  // namespace curvecast::internal
