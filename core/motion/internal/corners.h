#pragma once

// The places at which a path's direction or left vector jumps.

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/internal/pile.h"
#include "curvecast/core/math/vec.h"

namespace curvecast {

template <BuiltInPoint T>
class Path;

namespace internal {

// The last `u` of the leg before a corner, and the first of the leg after it. Anything between them
// stands still, or all but. Only across the seam of a closed path is `in_u` the greater.
struct CornerLegs {
  double in_u;
  double out_u;
};

// The corner within `tolerance` of `distance`, if the frame jumps there: at a joint, or at a cusp.
// Takes constant time, and allocates nothing.
template <BuiltInPoint T>
[[nodiscard]] std::optional<CornerLegs> CornerNear(const Path<T>& path, double distance,
                                                   double tolerance);

// A jump of the left vector, as a rotation. A 2D path lies in the XY plane.
struct Corner {
  CornerLegs legs;
  double distance;
  Vec3 axis;
  // In radians, above 0.
  double angle;
  // Whether the left vector is reversed, so that either way round is as short. `angle` is then the
  // way that leads ahead of the corner.
  bool reverses;
};

// All of one path's corners, found when they are first asked for. Any thread may ask.
class CornerCache {
 public:
  // What Find keeps between slices.
  struct Search {
    Pile<Corner> found;
    std::vector<Corner> gathered;
  };

  ~CornerCache() { delete corners_.load(); }

  // In order, with one on the seam first. They last as long as this does. T is Vec2 or Vec3.
  template <BuiltInPoint T>
  [[nodiscard]] std::span<const Corner> Of(const Path<T>& path);

  // Finds them ahead of that, unless they are known.
  template <BuiltInPoint T>
  void Find(const Path<T>& path, Search& search, Stages& stages);

 private:
  // Owned. It has no lock, since WebAssembly without threads has no std::mutex.
  std::atomic<const std::vector<Corner>*> corners_ = nullptr;
};

}  // namespace internal
}  // namespace curvecast
