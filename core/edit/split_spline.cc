#include <algorithm>
#include <array>

#include "curvecast/core/edit/polyline.h"
#include "curvecast/core/edit/spline_drafts.h"

namespace curvecast {
namespace {

using internal::Blend;

// One more degree: the same curve, at the same pace.
Result<SplineEdit> Elevate(SplineEdit edit, double u) {
  const std::vector<Vec4> old = edit.spec.points;
  if (old.size() >= kMaxBezierPoints)
    return InvalidArgument("a BEZIER spline has at most {} points", kMaxBezierPoints);
  const size_t degree = old.size() + (edit.spec.closed ? 1 : 0);
  const auto nearest = static_cast<size_t>(std::round(u * static_cast<double>(degree)));
  edit.added = std::clamp<size_t>(nearest, 1, degree - 1);
  internal::InsertPoints(edit, *edit.added, std::array{Vec4{}});
  for (size_t i = 1; i < degree; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(degree);
    edit.spec.points[i] = Blend(old[i % old.size()], old[i - 1], share);
  }
  return edit;
}

// For kQuadratic and kCubic.
SplineEdit SplitBezierSegment(SplineEdit edit, size_t segment, double t) {
  std::vector<Vec4>& points = edit.spec.points;
  const size_t stride = internal::StrideOf(edit.spec.kind);
  const size_t first = segment * stride;
  const Vec4 end = points[(first + stride) % points.size()];
  if (stride == 2) {
    const auto [left, right] =
        QuadraticBezier<Vec4>{points[first], points[first + 1], end}.Split(t);
    points[first + 1] = t < 0.5 ? right.p1 : left.p1;
    // The old handle stays on the side that its place is on.
    if (t < 0.5) internal::InsertPoints(edit, first + 1, std::array{left.p1, left.p2});
    if (t >= 0.5) internal::InsertPoints(edit, first + 2, std::array{right.p0, right.p1});
  } else {
    const auto [left, right] =
        CubicBezier<Vec4>{points[first], points[first + 1], points[first + 2], end}.Split(t);
    points[first + 1] = left.p1;
    points[first + 2] = right.p2;
    internal::InsertPoints(edit, first + 2, std::array{left.p2, left.p3, right.p1});
  }
  edit.added = first + stride;
  return edit;
}

// The `count` segments from the one that begins with the point `first`, less any beyond an end.
internal::Polyline TraceBSpline(const SplineSpec<Vec4>& spec, ptrdiff_t first, ptrdiff_t count) {
  const ptrdiff_t size = std::ssize(spec.points);
  internal::Polyline line;
  for (ptrdiff_t i = first; i < first + count; ++i) {
    if (!spec.closed && (i < 0 || i + 3 >= size)) continue;
    internal::Trace(internal::HermiteFormOf(spec, (i + size) % size).ToCubic(), 12, line);
  }
  return line;
}

// Moves the outermost points of an open B-spline so that it ends where `old` does.
void KeepBSplineEnds(const SplineSpec<Vec4>& old, SplineSpec<Vec4>& spec) {
  const auto keep = [](auto was, auto is) {
    is[0] = was[0] + (was[1] - is[1]) * 4.0 + (was[2] - is[2]);
  };
  if (!spec.start_join) keep(old.points.begin(), spec.points.begin());
  if (!spec.end_join) keep(old.points.rbegin(), spec.points.rbegin());
}

// Boehm's knot insertion would be exact if the knots could then be uneven. They cannot, so this
// takes the nearest of some shapes between that one and a new point on the old polygon.
SplineEdit SplitBSpline(const SplineSpec<Vec4>& spec, size_t segment, double t) {
  const size_t count = spec.points.size();
  const auto old = [&](size_t i) -> const Vec4& { return spec.points[(segment + i) % count]; };
  const size_t added = (segment + 1) % count + 1;
  SplineEdit edit = internal::Unedited(spec);
  edit.added = added;
  internal::InsertPoints(edit, added, std::array{Vec4{}});
  const auto shape = [&](double share) {
    std::vector<Vec4>& points = edit.spec.points;
    points[added - 1] = Blend(old(1), old(0), share * (1 - t) / 3);
    points[added] = Blend(old(1), old(2), t + share * ((t + 1) / 3 - t));
    points[(added + 1) % (count + 1)] = Blend(old(2), old(3), share * t / 3);
    if (!spec.closed) KeepBSplineEnds(spec, edit.spec);
  };

  const auto first = static_cast<ptrdiff_t>(added) - 4;
  const internal::Polyline wanted = TraceBSpline(spec, first, 5);
  double best = 0;
  double least = HUGE_VAL;
  for (int eighths = 0; eighths <= 8; ++eighths) {
    shape(eighths / 8.0);
    const double mismatch = internal::Mismatch(wanted, TraceBSpline(edit.spec, first, 6));
    if (mismatch < least) best = eighths / 8.0;
    least = std::min(least, mismatch);
  }
  shape(best);
  return edit;
}

}  // namespace

Result<SplineEdit> SplitSpline(const EditedSpline& spline, double u, bool exact) {
  const Spline<Vec4>& curve = spline.path.spline();
  if (!(u > 0 && u < curve.segment_count()) || u == std::floor(u)) {
    return InvalidArgument("u: must be between 0 and {}, and not a whole number, got {}",
                           curve.segment_count(), u);
  }
  const auto segment = static_cast<size_t>(u);
  const double t = u - std::floor(u);
  const SplineKind kind = spline.spec.kind;
  const bool is_inexact = kind == SplineKind::kCatmullRom || kind == SplineKind::kBSpline;
  if (kind == SplineKind::kHermite || (is_inexact && exact))
    return SplitBezierSegment(internal::AsCubic(spline), segment, t);
  if (kind == SplineKind::kBSpline) return SplitBSpline(spline.spec, segment, t);

  const bool is_at_an_end = segment == 0 || u > curve.segment_count() - 1;
  SplineEdit edit =
      is_at_an_end ? internal::WithJoinsApplied(spline) : internal::Unedited(spline.spec);
  if (edit.spec.kind == SplineKind::kBezier) return Elevate(std::move(edit), u);
  if (internal::StrideOf(edit.spec.kind) > 1)
    return SplitBezierSegment(std::move(edit), segment, t);
  edit.added = segment + 1;
  internal::InsertPoints(edit, segment + 1, std::array{curve.At(u)});
  return edit;
}

}  // namespace curvecast
