#pragma once

#include <cstddef>
#include <optional>

#include "curvecast/core/curves/internal/nearest_tree.h"
#include "curvecast/core/curves/spline.h"

namespace curvecast {

// The stretch of a spline within `reach` on either side of the distance `around`. As any distance,
// `around` clamps or wraps. The stretch stops at the ends of an open spline, and carries on through
// the seam of a closed one. A `reach` that is negative or not a number counts as 0.
struct DistanceWindow {
  double around = 0;
  double reach = 0;
};

// The place on a spline that is nearest to a point.
template <BuiltInPoint T>
struct NearestPlace {
  double u = 0;
  // The spline's DistanceAt(u) and At(u), to the bit.
  double distance = 0;
  T position{};
  // How far the point is from `position`. Infinite if that is more than a double holds.
  double gap = 0;
};

// The same on a path, which has sides.
template <BuiltInPoint T>
struct NearestSample : NearestPlace<T> {
  // How far the point is along Path::Left(u): negative to the right, and 0 in 1D and 4D.
  double side_offset = 0;
  // `distance`, plus the whole laps of a closed spline that bring it nearest to a window's
  // `around`.
  double travelled = 0;
};

// Finds nearest places on one spline, which must outlive it and stay where it is. It holds about
// one box for each segment, and is built in linear time. Immutable: share it freely between
// threads.
template <BuiltInPoint T>
class NearestIndex {
 public:
  explicit NearestIndex(const Spline<T>& spline);
  explicit NearestIndex(const Spline<T>&& spline) = delete;

  // The global minimum of the gap, over the whole spline or over `window`. Minima that differ only
  // by the rounding of the spline's coordinates are tied, and the lowest `u` wins: so the seam of a
  // closed spline is 0. A coordinate that is not a number counts as 0, and an infinite one as the
  // largest double.
  //
  // It does not allocate, and looks only at segments that come about as near as the answer.
  [[nodiscard]] NearestPlace<T> Find(const T& point,
                                     std::optional<DistanceWindow> window = {}) const;

  [[nodiscard]] size_t HeapBytes() const { return tree_.HeapBytes(); }

 private:
  friend struct internal::Parts;
  class Search;

  NearestIndex() = default;
  void Build(const Spline<T>& spline, internal::Stages& stages);

  // For a route, from the index of the spline under each stretch.
  void Build(const Spline<T>& route, std::vector<std::shared_ptr<const NearestIndex>> stretches);
  [[nodiscard]] double FindOnRoute(const T& point, std::optional<DistanceWindow> window) const;

  struct Stretch {
    std::shared_ptr<const NearestIndex> index;
    // No place on it is further from here than half its length.
    T middle;
  };

  std::vector<Stretch> stretches_;
  const Spline<T>* spline_ = nullptr;
  internal::RunTree<T> tree_;
};

extern template class NearestIndex<double>;
extern template class NearestIndex<Vec2>;
extern template class NearestIndex<Vec3>;
extern template class NearestIndex<Vec4>;

}  // namespace curvecast
