#include "curvecast/core/world/queries/simplify.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/bake/reduce.h"
#include "curvecast/core/bake/simplify.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/spline_builder.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

template <BuiltInPoint T>
void WriteKey(const Key<T>& key, v1::Key& message) {
  message.set_time_ms(key.time_ms);
  Append(key.value, *message.mutable_value());
  message.set_interp(static_cast<v1::Key::Interp>(key.interp));
  if (key.interp == Interp::kEased) {
    message.set_ease(static_cast<v1::Ease::Curve>(static_cast<int>(key.ease) + 1));
  }
  if (key.in_slope) Append(*key.in_slope, *message.mutable_in_slope());
  if (key.out_slope) Append(*key.out_slope, *message.mutable_out_slope());
  if (key.in_weight != kPlainWeight) message.set_in_weight(key.in_weight);
  if (key.out_weight != kPlainWeight) message.set_out_weight(key.out_weight);
}

// Changes `track` in place, and returns the error.
template <BuiltInPoint T>
Result<double> ReduceTrack(double tolerance, const std::stop_token& stop, v1::Track& track) {
  const auto keys = ToKeys<T>(track);
  if (!keys) return Forward(keys);
  const auto reduced = ReduceKeys<T>(
      *keys, {.smooth_loop = track.smooth_loop(), .rotation = track.rotation()}, tolerance, stop);
  if (!reduced) return Forward(reduced);
  if (reduced->keys.size() == keys->size()) return 0;
  track.clear_keys();
  for (const Key<T>& key : reduced->keys) WriteKey(key, *track.add_keys());
  return reduced->error;
}

// Changes `spline`, which `path` was compiled from, in place, and returns the error.
template <BuiltInPoint T>
Result<double> SimplifySpline(const Path<T>& path, double tolerance, const std::stop_token& stop,
                              v1::Spline& spline) {
  std::vector<double> marks_u;
  for (const v1::PathMarker& marker : spline.markers()) {
    const double distance = std::min(marker.distance(), path.spline().length());
    marks_u.push_back(marker.has_point() ? path.UOfPoint(marker.point())
                                         : path.spline().UAt(distance));
  }
  const auto found = SimplifyPath(path, ToDetails(spline), tolerance, marks_u, stop);
  if (!found) return Forward(found);
  if (!found->has_value()) return 0;
  const SimplifiedPath<T>& simple = **found;

  spline.set_kind(static_cast<v1::Spline::Kind>(simple.spec.kind));
  spline.clear_alpha();
  spline.clear_tangent_scale();
  spline.clear_ends();
  spline.clear_points();
  const PathDetails& details = simple.details;
  for (size_t i = 0; i < simple.spec.points.size(); ++i) {
    v1::SplinePoint& point = *spline.add_points();
    Append(simple.spec.points[i], *point.mutable_position());
    if (!details.roll.empty()) point.set_roll(*details.roll[i]);
    if (!details.width_left.empty()) point.set_width_left(*details.width_left[i]);
    if (!details.width_right.empty()) point.set_width_right(*details.width_right[i]);
  }
  for (int i = 0; i < spline.markers_size(); ++i) {
    spline.mutable_markers(i)->set_distance(simple.mark_distances[i]);
  }
  return simple.error;
}

int CountOf(const v1::Asset& asset) {
  return asset.has_track() ? asset.track().keys_size() : asset.spline().points_size();
}

}  // namespace

Result<v1::SimplifyResponse> Simplify(const History& history, const v1::SimplifyRequest& request,
                                      const std::stop_token& stop) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  const auto subject = Subject::Find(**snapshot, request.target());
  if (!subject) return Forward(subject);
  const v1::Asset& original = subject->spec();
  if (!original.has_track() && !original.has_spline()) {
    return subject->Refuse("only a track or a spline can be simplified, and this is a {}",
                           subject->asset().kind());
  }

  // The copy, and what the search keeps for each point or key.
  const size_t item_bytes = original.has_track() ? 250 : 600;
  internal::Hold(MemoryOf(original) + CountOf(original) * item_bytes);
  v1::SimplifyResponse response;
  v1::Asset& asset = *response.mutable_asset() = original;
  const auto simplify = [&]<typename T>(T) -> Result<double> {
    if (asset.has_track()) return ReduceTrack<T>(request.tolerance(), stop, *asset.mutable_track());
    const auto& compiled = static_cast<const SplineAsset<T>&>(subject->asset());
    return SimplifySpline(*compiled.path(), request.tolerance(), stop, *asset.mutable_spline());
  };
  const auto error = WithPointType(subject->asset().dimensions(), simplify);
  if (!error) return Forward(error, AssetLabel(original.name()));

  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  response.set_error(*error);
  response.set_count_before(CountOf(original));
  response.set_count_after(CountOf(asset));
  return response;
}

}  // namespace curvecast
