#pragma once

// How a mover takes a path's corners: the leg that it faces along, and its way round at the side.

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/math/box.h"
#include "curvecast/core/motion/internal/corners.h"
#include "curvecast/core/motion/path.h"

namespace curvecast::internal {

// The part of a path that a mover uses, in distances that run on past a closed path's seam.
struct UsedStretch {
  Box<double> range{};
  // How far its progress track goes each way, if it has one.
  std::optional<Box<double>> travelled;
  // Whether each pass runs on into the next, so that the ends of the range are inside it too.
  bool circles = false;
};

// A mover's place on its path.
struct Whereabouts {
  double u;
  double distance;
  // The same, counting laps as UsedStretch does.
  double unwrapped_distance;
};

// Immutable. It must be asked with the path that it was made for, which must outlive it. No query
// allocates.
template <BuiltInPoint T>
class Cornering {
 public:
  struct Side {
    // A unit vector.
    T left;
    // Its change per unit of distance.
    T swing;
  };

  Cornering(const Path<T>& path, const UsedStretch& stretch, double side_offset);

  [[nodiscard]] bool EndsOnCorner() const { return !ends_.empty(); }

  // If `here` is an end of the stretch and on a corner, both to within rounding: the same place on
  // the leg inside the stretch.
  [[nodiscard]] std::optional<Whereabouts> OnInnerLeg(const Whereabouts& here) const {
    for (const EndOnCorner& end : ends_) {
      if (std::abs(here.unwrapped_distance - end.unwrapped_distance) > tolerance_) continue;
      // How far it is along that leg already. Across a seam this is most of a lap.
      const double clear = end.is_least ? here.u - end.leg_u : end.leg_u - here.u;
      if (clear >= 0 && clear < 0.5) return here;
      return Whereabouts{end.leg_u, end.leg_distance, here.unwrapped_distance};
    }
    return std::nullopt;
  }

  // The path's left vector, with each jump spread over up to two side offsets before its corner and
  // after it. No jump is spread across an end of the range. Zero in 1D and 4D. `left` is the
  // path's at `here`.
  [[nodiscard]] Side SideAt(const Path<T>& path, const Whereabouts& here, const T& left) const;

 private:
  struct EndOnCorner {
    double unwrapped_distance;
    bool is_least;
    // Where the leg inside the stretch meets the corner.
    double leg_u;
    double leg_distance;
  };

  void AddEnds(const Path<T>& path, const Box<double>& ends);

  // Unset if the stretch circles.
  std::optional<Box<double>> range_;
  double side_offset_;
  // Distances that are this near are one place.
  double tolerance_;
  std::vector<EndOnCorner> ends_;
  // Empty without a side offset.
  std::span<const Corner> corners_;
};

extern template class Cornering<double>;
extern template class Cornering<Vec2>;
extern template class Cornering<Vec3>;
extern template class Cornering<Vec4>;

}  // namespace curvecast::internal
