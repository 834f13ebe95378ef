#pragma once

// Edits of a spline that keep as much of its shape as its kind allows. A spline of fewer than four
// dimensions has zeros for the rest, which stay zeros.

#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/motion/path.h"

namespace curvecast {

// A spline to edit. `path` was made from `spec`.
struct EditedSpline {
  const SplineSpec<Vec4>& spec;
  const Path<Vec4>& path;
};

struct SplineEdit {
  // It may be of another kind. An end keeps its join only while it stays the end.
  SplineSpec<Vec4> spec;
  // For each point, its index before the edit. Nothing for a new one.
  std::vector<std::optional<size_t>> origins;
  // The index of the point that was asked for.
  std::optional<size_t> added;
};

// Adds a point at `u`, which must lie within a segment.
//
// The shape is kept exactly, but for kCatmullRom and kBSpline, which change near the point unless
// `exact` lets them become kCubic. A kBezier curve gains a degree. kHermite becomes kCubic, since a
// point has only one tangent for the segments on both sides, and so does a kQuadratic or a kBezier
// spline where a join has bent it into a cubic.
[[nodiscard]] Result<SplineEdit> SplitSpline(const EditedSpline& spline, double u,
                                             bool exact = false);

// Carries an open spline on to a new end point, with no kink where its kind allows.
//
// The old part keeps its shape exactly, but for the last segment of a kCatmullRom spline. A kBezier
// curve becomes a chain of segments: exactly up to degree 3, and otherwise to within a
// ten-thousandth of its length. Fails for a kBSpline's end that joins another spline.
[[nodiscard]] Result<SplineEdit> ExtendSpline(const EditedSpline& spline, const Vec4& position,
                                              bool at_start);

// Removes points. A kQuadratic or kCubic anchor goes with its handles, and the segment that is left
// is fitted to those that it replaces, which undoes a split. A handle whose anchors stay is put on
// the straight line between them. Fails if too few points would be left.
[[nodiscard]] Result<SplineEdit> DeletePoints(const EditedSpline& spline,
                                              std::span<const size_t> indices);

struct PointMove {
  size_t point = 0;
  std::optional<Vec4> position;
  // Only for kHermite.
  std::optional<Vec4> tangent;
};

// A kCubic anchor takes along those of its handles that have no move of their own.
[[nodiscard]] Result<SplineEdit> MovePoints(const SplineSpec<Vec4>& spec,
                                            std::span<const PointMove> moves);

}  // namespace curvecast
