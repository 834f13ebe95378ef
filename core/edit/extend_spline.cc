#include <algorithm>

#include "curvecast/core/edit/spline_drafts.h"

namespace curvecast {
namespace {

// How near a chain of cubics stays to a curve of a higher degree, as a share of its length.
constexpr double kChainTolerance = 1e-4;
constexpr size_t kMostCubicsPerPoint = 64;

// `pieces` cubics for each step from point to point, so that every point has an anchor at its
// place.
SplineEdit ChainOfCubics(const EditedSpline& spline, size_t pieces) {
  const Spline<Vec4>& curve = spline.path.spline();
  const size_t count = (spline.spec.points.size() - 1) * pieces;
  const auto steps = static_cast<double>(count);
  SplineEdit edit{{.kind = SplineKind::kCubic,
                   .start_join = spline.spec.start_join,
                   .end_join = spline.spec.end_join}};
  for (size_t i = 0; i <= count; ++i) {
    const double u = static_cast<double>(i) / steps;
    const Vec4 anchor = curve.At(u);
    const Vec4 arm = curve.Tangent(u) / (3 * steps);
    if (i > 0) internal::InsertPoints(edit, edit.origins.size(), std::array{anchor - arm});
    edit.spec.points.push_back(anchor);
    edit.origins.push_back(i % pieces == 0 ? std::optional(i / pieces) : std::nullopt);
    if (i < count) internal::InsertPoints(edit, edit.origins.size(), std::array{anchor + arm});
  }
  return edit;
}

bool Follows(const std::vector<Vec4>& chain, const Spline<Vec4>& curve) {
  const size_t count = chain.size() / 3;
  for (size_t i = 0; i < count; ++i) {
    const CubicBezier<Vec4> cubic{chain[3 * i], chain[3 * i + 1], chain[3 * i + 2],
                                  chain[3 * i + 3]};
    for (const double t : {0.25, 0.5, 0.75}) {
      const Vec4 wanted = curve.At((static_cast<double>(i) + t) / static_cast<double>(count));
      // Half, for what lies between the samples.
      if (Length(cubic.At(t) - wanted) > kChainTolerance / 2 * curve.length()) return false;
    }
  }
  return true;
}

// The spline as a kind that can take another segment.
SplineEdit Extensible(const EditedSpline& spline, bool end_joins) {
  const bool is_bezier = spline.spec.kind == SplineKind::kBezier;
  SplineEdit edit =
      end_joins || is_bezier ? internal::WithJoinsApplied(spline) : internal::Unedited(spline.spec);
  if (edit.spec.kind != SplineKind::kBezier) return edit;
  if (const size_t count = edit.spec.points.size(); count <= 4) {
    constexpr SplineKind kKinds[] = {SplineKind::kLinear, SplineKind::kQuadratic,
                                     SplineKind::kCubic};
    edit.spec.kind = kKinds[count - 2];
    return edit;
  }
  for (size_t pieces = 1;; pieces *= 2) {
    edit = ChainOfCubics(spline, pieces);
    if (pieces == kMostCubicsPerPoint || Follows(edit.spec.points, spline.path.spline()))
      return edit;
  }
}

// The points of a new segment, from its first handle to `position`. It leaves `end` along the unit
// vector `outwards`.
std::vector<Vec4> SegmentTo(SplineKind kind, const Vec4& end, const Vec4& outwards,
                            const Vec4& position) {
  const double span = Length(position - end);
  if (kind == SplineKind::kQuadratic) return {end + outwards * (span / 2), position};
  if (kind != SplineKind::kCubic) return {position};
  const Vec4 handle = end + outwards * (span / 3);
  return {handle, internal::Blend(handle, position, 0.5), position};
}

}  // namespace

Result<SplineEdit> ExtendSpline(const EditedSpline& spline, const Vec4& position, bool at_start) {
  if (spline.spec.closed) return InvalidArgument("a closed spline has no end to extend");
  if (!std::isfinite(Length(position))) return InvalidArgument("position: must be finite");
  const bool end_joins = (at_start ? spline.spec.start_join : spline.spec.end_join).has_value();
  if (end_joins && spline.spec.kind == SplineKind::kBSpline)
    return InvalidArgument("this end is a junction, which a BSPLINE can have only at an end");

  SplineEdit edit = Extensible(spline, end_joins);
  SplineSpec<Vec4>& spec = edit.spec;
  (at_start ? spec.start_join : spec.end_join).reset();
  const Spline<Vec4>& curve = spline.path.spline();
  const Vec4 end = at_start ? spec.points.front() : spec.points.back();
  const Vec4 outwards =
      at_start ? Vec4{} - curve.Direction(0) : curve.Direction(curve.segment_count());
  std::vector<Vec4> points = SegmentTo(spec.kind, end, outwards, position);
  if (at_start) std::ranges::reverse(points);
  internal::InsertPoints(edit, at_start ? 0 : spec.points.size(), points);
  if (spec.kind == SplineKind::kHermite) {
    spec.tangents.insert(at_start ? spec.tangents.begin() : spec.tangents.end(),
                         at_start ? end - position : position - end);
  }
  edit.added = at_start ? 0 : spec.points.size() - 1;
  return edit;
}

}  // namespace curvecast
