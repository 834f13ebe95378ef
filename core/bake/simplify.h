#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "curvecast/core/motion/path.h"

namespace curvecast {

// Pairs each distance along a path with that of the same place along its simplified form. It keeps
// the order of places. Distances clamp.
struct DistanceMap {
  // Equally many, two or more, and never falling: from 0 to each path's length.
  std::vector<double> before;
  std::vector<double> after;

  [[nodiscard]] double After(double distance_before) const;
  [[nodiscard]] double Before(double distance_after) const;
};

// A place that a simplified path must have a point on, exactly.
template <BuiltInPoint T>
struct PathPin {
  double u = 0;
  // A unit vector. A smooth result runs along this line there, unless the place is a sharp corner.
  std::optional<T> along;
};

template <BuiltInPoint T>
struct SimplifiedPath {
  SplineSpec<T> spec;
  PathDetails details;
  // No point of either path is further than this from the other, and no roll, width or channel was
  // found to differ by more. At most the tolerance.
  double error = 0;
  // For each of `marks_u`, the distance along the new path of the same place.
  std::vector<double> mark_distances;
  // For each of `pins`, the index of its point.
  std::vector<size_t> pin_points;
  DistanceMap distances;
};

// A path of fewer points within `tolerance` of `path`, which was made with `details`; or nothing,
// if none is found. Takes about n log n steps. Fails unless `tolerance` is finite and positive.
//
// The result is kCubic, and has no kink except at the original's sharp corners: turns of 45 degrees
// or more, seen from four tolerances away. The corners and the ends of an open path keep their
// places. A polyline becomes kLinear if that alone saves points, and so does any path in 1D.
//
// Widths, roll and smooth channels are held to `tolerance` too: roll also to 0.02 radians, and a
// channel also to a hundredth of its range. One that jumps, at points that coincide, may take a
// quarter of the tolerance to do so. A stepped channel keeps every value, from the same place on.
//
// `stop` ends it early, with kCancelled.
template <BuiltInPoint T>
[[nodiscard]] Result<std::optional<SimplifiedPath<T>>> SimplifyPath(
    const Path<T>& path, const PathDetails& details, double tolerance,
    std::span<const double> marks_u = {}, const std::stop_token& stop = {},
    const std::vector<PathPin<T>>& pins = {});

}  // namespace curvecast
