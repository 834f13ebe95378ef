#include "curvecast/core/motion/shot.h"

#include "curvecast/core/motion/internal/framing.h"

namespace curvecast {

Shot LookingAt(Shot shot, const Vec3& target, double roll) {
  // Halves cannot overflow.
  const Vec3 line = target / 2.0 - shot.position / 2.0;
  const double range = internal::Magnitude(line);
  if (!(range > 1e-300)) return shot;
  const Vec3 direction = line / range;
  // The first of these that is not vertical gives the heading.
  Vec3 left{};
  for (const Vec3& heading : {direction, shot.direction, shot.up}) {
    if (Length(left) < 1e-12) left = {heading[2], 0, 0 - heading[0]};
  }
  const Vec3 up = Cross(direction, left / Length(left));
  shot.direction = direction;
  shot.up = roll != 0 ? internal::Rolled(up, direction, roll) : up + Vec3{};
  shot.orientation = Facing(direction, shot.up);
  return shot;
}

}  // namespace curvecast
