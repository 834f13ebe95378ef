#include <algorithm>

#include "curvecast/core/edit/merge_segments.h"
#include "curvecast/core/edit/spline_drafts.h"

namespace curvecast {
namespace {

// The spline with none of its points yet.
SplineEdit Emptied(const SplineSpec<Vec4>& spec) {
  SplineEdit edit{spec};
  edit.spec.points.clear();
  edit.spec.tangents.clear();
  return edit;
}

void KeepPoint(const SplineSpec<Vec4>& spec, size_t index, const Vec4& position, SplineEdit& edit) {
  edit.spec.points.push_back(position);
  if (spec.kind == SplineKind::kHermite) edit.spec.tangents.push_back(spec.tangents[index]);
  edit.origins.emplace_back(index);
}

// The polygon of one degree less that gives the same curve, if there is one.
std::optional<std::vector<Vec4>> Lowered(const std::vector<Vec4>& polygon, double size) {
  const size_t degree = polygon.size() - 1;
  const auto share = [&](size_t i) { return static_cast<double>(i) / static_cast<double>(degree); };
  // Each half is solved from its own end, where errors shrink.
  std::vector<Vec4> lower(degree, polygon.front());
  lower.back() = polygon.back();
  for (size_t i = 1; i < degree / 2; ++i)
    lower[i] = (polygon[i] - lower[i - 1] * share(i)) / (1 - share(i));
  for (size_t i = degree - 1; i > degree / 2; --i)
    lower[i - 1] = (polygon[i] - lower[i] * (1 - share(i))) / share(i);
  const size_t seam = degree / 2;
  const Vec4 raised = internal::Blend(lower[seam], lower[seam - 1], share(seam));
  return Length(raised - polygon[seam]) <= 1e-9 * size ? std::optional(lower) : std::nullopt;
}

Result<SplineEdit> DeleteSingly(const EditedSpline& spline, const std::vector<bool>& doomed) {
  const SplineSpec<Vec4>& spec = spline.spec;
  SplineEdit edit = Emptied(spec);
  for (size_t i = 0; i < spec.points.size(); ++i) {
    if (!doomed[i]) KeepPoint(spec, i, spec.points[i], edit);
  }
  const size_t left = edit.origins.size();
  if (const size_t least = spec.kind == SplineKind::kBSpline ? 4 : 2; left < least)
    return InvalidArgument("this spline needs at least {} points", least);

  const bool lost_one_handle = spec.kind == SplineKind::kBezier && left + 1 == doomed.size() &&
                               !doomed.front() && (spec.closed || !doomed.back());
  if (!lost_one_handle) return edit;
  std::vector<Vec4> polygon = spec.points;
  if (spec.closed) polygon.push_back(polygon.front());
  if (const auto lower = Lowered(polygon, spline.path.spline().length()))
    std::copy_n(lower->begin(), left, edit.spec.points.begin());
  return edit;
}

// Adds the handles of the segment from the anchor `from` to the anchor `to`, which may count on
// past the seam.
void KeepHandles(const SplineSpec<Vec4>& spec, const std::vector<bool>& doomed, size_t from,
                 size_t to, SplineEdit& edit) {
  const size_t count = spec.points.size();
  const size_t stride = internal::StrideOf(spec.kind);
  std::vector<Vec4> chain;
  for (size_t i = from; i <= to; ++i) chain.push_back(spec.points[i % count]);
  if (to - from == stride) {
    for (size_t i = 1; i < stride; ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(stride);
      const Vec4 straight = internal::Blend(chain.front(), chain.back(), share);
      KeepPoint(spec, from + i, doomed[from + i] ? straight : chain[i], edit);
    }
  } else if (stride == 2) {
    KeepPoint(spec, from + 1, internal::MergeQuadratics(chain), edit);
  } else {
    const CubicBezier<Vec4> merged = internal::MergeCubics(chain);
    KeepPoint(spec, from + 1, merged.p1, edit);
    KeepPoint(spec, (to - 1) % count, merged.p2, edit);
  }
}

Result<SplineEdit> DeleteAnchors(const SplineSpec<Vec4>& spec, const std::vector<bool>& doomed) {
  const size_t count = spec.points.size();
  std::vector<size_t> anchors;
  for (size_t i = 0; i < count; i += internal::StrideOf(spec.kind)) {
    if (!doomed[i]) anchors.push_back(i);
  }
  const size_t anchor_count = (count - 1) / internal::StrideOf(spec.kind) + 1;
  if (anchors.size() < std::min<size_t>(2, anchor_count))
    return InvalidArgument("this spline needs at least 2 points besides its handles");
  SplineEdit edit = Emptied(spec);
  for (size_t i = 0; i < anchors.size(); ++i) {
    KeepPoint(spec, anchors[i], spec.points[anchors[i]], edit);
    if (i + 1 < anchors.size()) {
      KeepHandles(spec, doomed, anchors[i], anchors[i + 1], edit);
    } else if (spec.closed) {
      KeepHandles(spec, doomed, anchors[i], anchors[0] + count, edit);
    }
  }
  return edit;
}

}  // namespace

Result<SplineEdit> DeletePoints(const EditedSpline& spline, std::span<const size_t> indices) {
  const size_t count = spline.spec.points.size();
  if (indices.empty()) return InvalidArgument("indices: must not be empty");
  std::vector<bool> doomed(count);
  for (const size_t index : indices) {
    if (index >= count) return InvalidArgument("indices: must be below {}, got {}", count, index);
    doomed[index] = true;
  }
  const SplineKind kind = spline.spec.kind;
  auto edit = kind == SplineKind::kCubic
                  ? DeleteAnchors(internal::WithJoinsApplied(spline).spec, doomed)
              : kind == SplineKind::kQuadratic ? DeleteAnchors(spline.spec, doomed)
                                               : DeleteSingly(spline, doomed);
  if (!edit) return edit;
  if (doomed.front()) edit->spec.start_join.reset();
  if (doomed.back()) edit->spec.end_join.reset();
  return edit;
}

}  // namespace curvecast
