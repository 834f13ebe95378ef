#include "curvecast/core/edit/spline_drafts.h"

namespace curvecast {

Result<SplineEdit> MovePoints(const SplineSpec<Vec4>& spec, std::span<const PointMove> moves) {
  if (moves.empty()) return InvalidArgument("moves: must not be empty");
  const size_t count = spec.points.size();
  SplineEdit edit = internal::Unedited(spec);
  for (size_t i = 0; i < moves.size(); ++i) {
    const auto& [point, position, tangent] = moves[i];
    if (point >= count)
      return InvalidArgument("moves[{}].point: must be below {}, got {}", i, count, point);
    if (tangent && spec.kind != SplineKind::kHermite)
      return InvalidArgument("moves[{}].tangent: only HERMITE takes tangents", i);
    if (!position || spec.kind != SplineKind::kCubic || point % 3 != 0) continue;
    const Vec4 offset = *position - spec.points[point];
    const auto take_along = [&](size_t handle) {
      edit.spec.points[handle] = spec.points[handle] + offset;
    };
    if (spec.closed || point > 0) take_along((point + count - 1) % count);
    if (point + 1 < count) take_along(point + 1);
  }
  for (const auto& [point, position, tangent] : moves) {
    if (position) edit.spec.points[point] = *position;
    if (tangent) edit.spec.tangents[point] = *tangent;
  }
  return edit;
}

}  // namespace curvecast
