#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "curvecast/core/motion/path.h"

namespace curvecast {

template <BuiltInPoint T>
struct SimplifiedPath {
  SplineSpec<T> spec;
  PathDetails details;
  // No point of either path is further than this from the other. At most the tolerance.
  double error = 0;
  // For each of `marks_u`, the distance along the new path of the same place.
  std::vector<double> mark_distances;
};

// A path of fewer points within `tolerance` of `path`, which was made with `details`; or nothing,
// if none is found. Takes about n log n steps. Fails unless `tolerance` is finite and positive.
//
// The result is kCubic, and has no kink except at the original's sharp corners: turns of 45 degrees
// or more, seen from four tolerances away. The corners and the ends of an open path keep their
// places. A polyline becomes kLinear if that alone saves points, and so does any path in 1D.
//
// Each new point takes the widths and roll of its place on the original. Segments end where those
// stop changing evenly, by the tolerance or by 0.02 radians, but they are not verified.
//
// `stop` ends it early, with kCancelled.
template <BuiltInPoint T>
[[nodiscard]] Result<std::optional<SimplifiedPath<T>>> SimplifyPath(
    const Path<T>& path, const PathDetails& details, double tolerance,
    std::span<const double> marks_u = {}, const std::stop_token& stop = {});

}  // namespace curvecast
