#include <limits>

#include "curvecast/core/edit/place_match.h"
#include "curvecast/core/edit/spline_drafts.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/world/assets/spline_builder.h"
#include "curvecast/core/world/edit/operations.h"
#include "curvecast/core/world/edit/point_details.h"
#include "curvecast/core/world/queries/dependents.h"
#include "curvecast/core/world/queries/place_carrier.h"

namespace curvecast {
namespace {

struct ReshapedMoves {
  static constexpr std::string_view kFailure = "the edit would break {}";
  static constexpr bool kMovesEnds = true;

  [[nodiscard]] double After(double distance) const { return places->After(distance); }
  [[nodiscard]] std::optional<size_t> PointAfter(size_t point) const {
    return places->PointAfter(point);
  }

  const PlaceMatch* places;
};

// `message` has compiled to `compiled`, which knows where its junctions are.
SplineSpec<Vec4> ReadSpline(const v1::Spline& message, const PathAsset& compiled) {
  SplineSpec<Vec4> spec{.kind = static_cast<SplineKind>(message.kind()),
                        .closed = message.closed()};
  if (message.has_alpha()) spec.alpha = message.alpha();
  if (message.has_tangent_scale()) spec.tangent_scale = message.tangent_scale();
  if (message.ends() == v1::Spline::REPEAT) spec.ends = SplineEnds::kRepeat;
  for (int i = 0; i < message.points_size(); ++i) {
    const v1::SplinePoint& point = message.points(i);
    spec.points.push_back(Padded(point.position()));
    if (spec.kind == SplineKind::kHermite) spec.tangents.push_back(Padded(point.tangent()));
    if (!point.has_on()) continue;
    const PathAsset::Pose pose =
        compiled.PoseAt(compiled.way().ruler().Of({spec.points.size() - 1}));
    spec.points.back() = pose.position;
    if (spec.closed || (i > 0 && i + 1 < message.points_size())) continue;
    SplineJoin<Vec4>& join = (i == 0 ? spec.start_join : spec.end_join).emplace();
    if (LeavesAlongJunction(message, i)) join.along = i == 0 ? pose.leaving : pose.arriving;
  }
  return spec;
}

void WriteSpline(const SplineEdit& edit, const v1::Spline& original, int dimensions,
                 v1::Spline& spline) {
  spline.set_kind(static_cast<v1::Spline::Kind>(edit.spec.kind));
  spline.clear_points();
  for (size_t i = 0; i < edit.origins.size(); ++i) {
    v1::SplinePoint& point = *spline.add_points();
    if (const auto& origin = edit.origins[i]) point = original.points(static_cast<int>(*origin));
    if (!point.has_on()) WriteVector(edit.spec.points[i], dimensions, *point.mutable_position());
    point.clear_tangent();
    if (edit.spec.kind == SplineKind::kHermite)
      WriteVector(edit.spec.tangents[i], dimensions, *point.mutable_tangent());
  }
  // A junction that has become an end must not start to bend the spline.
  for (const int end : {0, spline.points_size() - 1}) {
    const auto& join = end == 0 ? edit.spec.start_join : edit.spec.end_join;
    if (spline.points(end).has_on() && LeavesAlongJunction(spline, end) && !(join && join->along))
      spline.mutable_points(end)->mutable_on()->set_corner(true);
  }
}

Result<std::vector<PointMove>> ReadPointMoves(const v1::ReshapeRequest::PointMoves& message,
                                              const v1::Spline& spline, int dimensions) {
  std::vector<PointMove> moves;
  for (const auto& move : message.moves()) {
    const auto position = ReadVector(move.position(), dimensions);
    if (!position) return Forward(position, fmt::format("moves[{}].position", moves.size()));
    const auto tangent = ReadVector(move.tangent(), dimensions);
    if (!tangent) return Forward(tangent, fmt::format("moves[{}].tangent", moves.size()));
    const bool exists = move.point() < static_cast<uint32_t>(spline.points_size());
    if (*position && exists && spline.points(static_cast<int>(move.point())).has_on()) {
      return InvalidArgument("point {} is a junction, and moves only with the place that it is on",
                             move.point());
    }
    moves.push_back({move.point(), *position, *tangent});
  }
  return moves;
}

Result<SplineEdit> ApplyToPoints(const v1::ReshapeRequest& request, const v1::Spline& message,
                                 const EditedSpline& spline, int dimensions) {
  if (request.has_split()) return SplitSpline(spline, request.split().u(), request.split().exact());
  if (request.has_extend()) {
    const auto position = ReadVector(request.extend().position(), dimensions);
    if (!position) return Forward(position, "position");
    if (!*position) return InvalidArgument("position: is required");
    return ExtendSpline(spline, **position, request.extend().at_start());
  }
  if (request.has_delete_points()) {
    const auto& indices = request.delete_points().indices();
    return DeletePoints(spline, std::vector<size_t>(indices.begin(), indices.end()));
  }
  const auto moves = ReadPointMoves(request.move_points(), message, dimensions);
  if (!moves) return Forward(moves);
  return MovePoints(spline.spec, *moves);
}

// The edit that leads to `wanted`, which is given the spline's new message.
Result<SplineEdit> Become(const Snapshot& snapshot, const Subject& subject,
                          const v1::Target& wanted, v1::Spline& message) {
  const auto found = Subject::Find(snapshot, wanted);
  if (!found) return Forward(found, "become");
  const v1::Spline& was = subject.spec().spline();
  const v1::Spline& is = found->spec().spline();
  if (is.kind() != was.kind() || is.closed() != was.closed() ||
      is.points_size() != was.points_size() ||
      found->asset().dimensions() != subject.asset().dimensions()) {
    return InvalidArgument(
        "become: must be a spline of the same kind and dimensions, as open or closed, and with as "
        "many points");
  }
  // Its references are read again under the subject's name, and must be those that were admitted.
  if (found->spec().name() != subject.spec().name())
    return InvalidArgument("become: must have the target's name");
  message = is;
  return internal::Unedited(ReadSpline(is, *found->asset().as_path()));
}

}  // namespace

Result<> ReshapeSpline(const Snapshot& snapshot, const Subject& subject,
                       std::span<const Entry* const> riders, const v1::ReshapeRequest& request,
                       v1::ReshapeResponse& response) {
  const v1::Spline& original = subject.spec().spline();
  const PathAsset& compiled = *subject.asset().as_path();
  const int dimensions = compiled.dimensions();
  const SplineSpec<Vec4> spec = ReadSpline(original, compiled);
  const auto before = Path<Vec4>::Create(spec, ToDetails(original));
  if (!before) return Forward(before);
  v1::Asset& asset = *response.mutable_asset();
  const auto edit = request.has_become()
                        ? Become(snapshot, subject, request.become(), *asset.mutable_spline())
                        : ApplyToPoints(request, original, {spec, *before}, dimensions);
  if (!edit) return Forward(edit);
  auto after = internal::Parts::Unbuilt<Path<Vec4>>();
  internal::Stages all;
  if (auto ok = internal::Parts::Build(after, edit->spec, PathDetails{}, all, &*before); !ok)
    return ok;
  const PlaceMatch places(*before, *edit, after,
                          request.has_move_points() || request.has_become()
                              ? PlaceMatch::Rule::kShare
                              : PlaceMatch::Rule::kNearest);

  if (!request.has_become()) {
    WriteSpline(*edit, original, dimensions, *asset.mutable_spline());
    CarryDetails(original, *before, *edit, after, places, *asset.mutable_spline());
  }
  auto dependents = CarryPlacesBy(snapshot, compiled, ReshapedMoves{&places}, riders, asset);
  if (!dependents) return Forward(dependents);
  for (v1::Asset& dependent : *dependents) *response.add_dependents() = std::move(dependent);
  if (edit->added) response.set_added(*edit->added);
  response.set_error(std::fmin(places.error(), std::numeric_limits<double>::max()));
  return {};
}

}  // namespace curvecast
