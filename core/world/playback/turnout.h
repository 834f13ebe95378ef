#pragma once

#include "curvecast/core/world/assets/path_asset.h"

namespace curvecast {

// Where a mover leaves its path for a route.
struct Turnout {
  // Along the path, along the route, and from the mover in the way that it is going.
  double on_path;
  double on_route;
  double ahead;
  // Whether the mover is on the route, which runs against it there.
  bool turns_back = false;
};

// For a mover at the distance `here`, which heads for smaller distances if `reverse` is set. It is
// at `here` if the route passes there, and otherwise at the next junction. If all of those have
// been passed, it is at the last, and `ahead` is negative. Nothing if the two never meet.
[[nodiscard]] std::optional<Turnout> FindTurnout(const PathAsset& path, double here, bool reverse,
                                                 const PathAsset& route);

// How far it is from one distance to another, in the way that a mover is going. Round a closed path
// it is never negative.
[[nodiscard]] double AheadOn(const internal::Way& way, double from, double to, bool reverse);

// Each distance along `other` at which it runs over the same spline's place as `way` does at
// `distance`, in order.
[[nodiscard]] std::vector<double> SamePlacesOn(const internal::Way& other, const internal::Way& way,
                                               double distance);

}  // namespace curvecast
