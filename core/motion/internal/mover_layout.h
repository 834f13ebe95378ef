#pragma once

#include "curvecast/core/motion/internal/cornering.h"

namespace curvecast::internal {

// How a mover's range lies on its path. A carriage has its leader's.
struct MoverLayout {
  // Whether the itinerary's coordinate is `u`, and not a distance.
  bool by_u = false;
  bool reverse = false;
  double length = 0;
  UsedStretch stretch;
  // MoverSample::travelled at the start.
  double first_travelled = 0;
};

}  // namespace curvecast::internal
