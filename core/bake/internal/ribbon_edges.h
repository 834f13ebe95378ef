#pragma once

#include <array>
#include <span>
#include <stop_token>
#include <vector>

#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/math/vec.h"

namespace curvecast::internal {

// A cross-section as it would be if no other were in its way.
struct Rib {
  Vec3 centre;
  // Unit vectors, square to each other.
  Vec3 left;
  Vec3 up;
  // From the centre to the left edge, and to the right one.
  std::array<double, 2> reach;

  [[nodiscard]] Vec3 Forward() const { return Cross(left, up); }
};

// The left and the right vertex of each rib, such that no triangle between them is reversed. Where
// an edge would loop back, the loop shrinks to the point at which the edge crosses itself. Where it
// has no such point, as between the legs of a hairpin, it stops just short of halfway between the
// legs. If `closed`, the first rib follows the last. Of no use if it was stopped.
[[nodiscard]] std::array<std::vector<Vec3>, 2> UnfoldedEdges(std::span<const Rib> ribs, bool closed,
                                                             const std::stop_token& stop);

}  // namespace curvecast::internal
