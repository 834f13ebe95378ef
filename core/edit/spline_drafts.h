#pragma once

// What the edits of a spline start from, and the steps that they share.

#include "curvecast/core/edit/spline_edit.h"

namespace curvecast::internal {

// The steps from one anchor to the next: 2 for kQuadratic, 3 for kCubic, and otherwise 1.
[[nodiscard]] size_t StrideOf(SplineKind kind);

// An edit that changes nothing.
[[nodiscard]] SplineEdit Unedited(const SplineSpec<Vec4>& spec);

// The same, but with the handles and tangents that its joins have given it. kQuadratic and kBezier
// become kCubic if they cannot hold those.
[[nodiscard]] SplineEdit WithJoinsApplied(const EditedSpline& spline);

// The same curve as kCubic, segment for segment. Its degree must be at most 3.
[[nodiscard]] SplineEdit AsCubic(const EditedSpline& spline);

// Puts new points before the one at `index`. For kHermite, the caller adds their tangents.
void InsertPoints(SplineEdit& edit, size_t index, std::span<const Vec4> points);

}  // namespace curvecast::internal
