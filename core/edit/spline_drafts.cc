#include "curvecast/core/edit/spline_drafts.h"

#include <algorithm>

namespace curvecast::internal {
namespace {

bool Bends(const std::optional<SplineJoin<Vec4>>& join) { return join && join->along; }

// The point of a spline that lies at the joint, or that weighs most on it.
size_t PointAtJoint(const SplineSpec<Vec4>& spec, size_t joint, size_t segment_count) {
  const size_t count = spec.points.size();
  if (spec.kind == SplineKind::kBezier) return joint == 0 ? 0 : count - 1;
  if (spec.kind != SplineKind::kBSpline) return joint * StrideOf(spec.kind);
  if (joint == 0 && spec.start_join) return 0;
  if (joint == segment_count && spec.end_join) return count - 1;
  return (joint + 1) % count;
}

}  // namespace

size_t StrideOf(SplineKind kind) {
  if (kind == SplineKind::kCubic) return 3;
  return kind == SplineKind::kQuadratic ? 2 : 1;
}

SplineEdit Unedited(const SplineSpec<Vec4>& spec) {
  SplineEdit edit{spec};
  edit.origins.reserve(spec.points.size());
  for (size_t i = 0; i < spec.points.size(); ++i) edit.origins.emplace_back(i);
  return edit;
}

SplineEdit WithJoinsApplied(const EditedSpline& spline) {
  const SplineSpec<Vec4>& spec = spline.spec;
  const bool is_bent = HasJoins(spec) && (Bends(spec.start_join) || Bends(spec.end_join));
  if (!is_bent) return Unedited(spec);
  const bool is_bezier = spec.kind == SplineKind::kBezier;
  if (spec.kind == SplineKind::kQuadratic || (is_bezier && spec.points.size() < 4))
    return AsCubic(spline);

  SplineEdit edit = Unedited(spec);
  const Spline<Vec4>& curve = spline.path.spline();
  if (spec.kind == SplineKind::kHermite) {
    edit.spec.tangents.front() = curve.Tangent(0);
    edit.spec.tangents.back() = curve.Tangent(curve.segment_count());
  } else if (is_bezier || spec.kind == SplineKind::kCubic) {
    const BezierCurve<Vec4> first = curve.Segment(0);
    const BezierCurve<Vec4> last = curve.Segment(curve.segment_count() - 1);
    edit.spec.points[1] = first.points()[1];
    edit.spec.points[spec.points.size() - 2] = last.points()[last.degree() - 1];
  }
  return edit;
}

SplineEdit AsCubic(const EditedSpline& spline) {
  const SplineSpec<Vec4>& spec = spline.spec;
  const Spline<Vec4>& curve = spline.path.spline();
  const auto count = static_cast<size_t>(curve.segment_count());
  SplineEdit edit{{.kind = SplineKind::kCubic,
                   .closed = spec.closed,
                   .start_join = spec.start_join,
                   .end_join = spec.end_join}};
  for (size_t i = 0; i < count; ++i) {
    const CubicBezier<Vec4> cubic = curve.Segment(static_cast<int>(i)).ToCubic();
    edit.spec.points.insert(edit.spec.points.end(), {cubic.p0, cubic.p1, cubic.p2});
    const size_t anchor = PointAtJoint(spec, i, count);
    const bool had_handle = spec.kind == SplineKind::kQuadratic ||
                            (spec.kind == SplineKind::kBezier && spec.points.size() > 2);
    edit.origins.insert(edit.origins.end(), {anchor, std::nullopt, std::nullopt});
    if (had_handle) edit.origins[3 * i + 1] = anchor + 1;
    if (spec.closed || i + 1 < count) continue;
    edit.spec.points.push_back(cubic.p3);
    edit.origins.emplace_back(PointAtJoint(spec, count, count));
  }
  return edit;
}

void InsertPoints(SplineEdit& edit, size_t index, std::span<const Vec4> points) {
  const auto at = static_cast<ptrdiff_t>(index);
  edit.spec.points.insert(edit.spec.points.begin() + at, points.begin(), points.end());
  edit.origins.insert(edit.origins.begin() + at, points.size(), std::nullopt);
}

}  // namespace curvecast::internal
