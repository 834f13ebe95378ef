#pragma once

#include "curvecast/core/math/quaternion.h"

namespace curvecast {

// Where a mover is at one instant.
template <BuiltInPoint T>
struct MoverSample {
  T position{};
  // Per second. Zero while it waits, and once it is done.
  T velocity{};
  // The way that it faces: against the path in reverse, and on the way back.
  T direction{};
  // Once it is done, the exit speed along its last direction.
  T push{};
  // 2D only.
  double heading = 0;
  // 3D only. The orientation turns +Z to `direction` and +Y to `up`.
  Vec3 up{};
  Quaternion orientation = kNoRotation;
  // Where it is on the path.
  double u = 0;
  double distance = 0;
  // How many passes came before this one.
  double lap = 0;
  // How far it has come from the path's start, counting every pass. It starts at `from_distance` as
  // that was written, and in reverse counts from the path's end. Sort by this for a running order.
  double travelled = 0;
  bool done = false;
};

}  // namespace curvecast
