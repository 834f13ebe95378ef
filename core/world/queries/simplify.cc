#include "curvecast/core/world/queries/simplify.h"

#include <algorithm>
#include <vector>

#include "curvecast/core/bake/reduce.h"
#include "curvecast/core/bake/simplify.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/spline_builder.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/queries/dependents.h"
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

// The spline's own junctions in order, and then the places where others meet it. Legs must still
// meet afterwards, and a siding must not move.
template <BuiltInPoint T>
std::vector<PathPin<T>> PinsOn(const Path<T>& path, const v1::Spline& spline,
                               std::span<const Meeting> meetings) {
  std::vector<PathPin<T>> pins;
  for (int i = 0; i < spline.points_size(); ++i) {
    if (!spline.points(i).has_on()) continue;
    PathPin<T>& pin = pins.emplace_back(PathPin<T>{path.UOfPoint(i)});
    if (LeavesAlongJunction(spline, i)) pin.along = path.spline().Direction(pin.u);
  }
  for (const Meeting& meeting : meetings)
    pins.push_back({path.spline().UAt(meeting.distance), Narrow<T>(meeting.along)});
  return pins;
}

// Gives `spline` the points of `simple`, which was made with PinsOn. Returns false, and leaves it
// in part changed, if two of its junctions have become one point.
template <BuiltInPoint T>
bool WritePoints(const SimplifiedPath<T>& simple, const v1::Spline& original, v1::Spline& spline) {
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
    for (const ChannelSpec& channel : details.channels) {
      if (const auto& value = channel.values[i]) (*point.mutable_channels())[channel.name] = *value;
    }
  }
  auto pinned = simple.pin_points.begin();
  for (int i = 0; i < original.points_size(); ++i) {
    if (!original.points(i).has_on()) continue;
    const auto index = static_cast<int>(*pinned++);
    v1::SplinePoint& point = *spline.mutable_points(index);
    if (point.has_on()) return false;
    point.clear_position();
    *point.mutable_on() = original.points(i).on();
    // A polyline meets the other spline at an angle, which a smooth spline has to ask for.
    if (LeavesAlongJunction(spline, index) && !LeavesAlongJunction(original, i))
      point.mutable_on()->set_corner(true);
  }
  return true;
}

// Changes the response's asset, which is a copy of the subject's, and returns the error.
template <BuiltInPoint T>
Result<double> SimplifySpline(const Snapshot& snapshot, const Subject& subject, double tolerance,
                              std::span<const Entry* const> riders, const std::stop_token& stop,
                              v1::SimplifyResponse& response) {
  const auto& compiled = static_cast<const SplineAsset<T>&>(subject.asset());
  const Path<T>& path = *compiled.path();
  const v1::Spline& original = subject.spec().spline();
  const auto pins = PinsOn(path, original, MeetingsOn(snapshot, subject.spec().name(), riders));
  const auto found = SimplifyPath(path, ToDetails(original), tolerance, {}, stop, pins);
  if (!found) return Forward(found);
  if (!found->has_value()) return 0;
  const SimplifiedPath<T>& simple = **found;

  v1::Asset& asset = *response.mutable_asset();
  if (!WritePoints(simple, original, *asset.mutable_spline())) {
    asset = subject.spec();
    return 0;
  }
  auto dependents = CarryPlaces(snapshot, compiled, simple.distances, riders, asset);
  if (!dependents) return Forward(dependents);
  for (v1::Asset& dependent : *dependents) *response.add_dependents() = std::move(dependent);
  return simple.error;
}

int CountOf(const v1::Asset& asset) {
  return asset.has_track() ? asset.track().keys_size() : asset.spline().points_size();
}

}  // namespace

Result<v1::SimplifyResponse> Simplify(const History& history, const v1::SimplifyRequest& request,
                                      const std::stop_token& stop,
                                      std::span<const std::string> readable) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  auto response = SimplifyIn(**snapshot, request, stop, readable);
  if (response) *response->mutable_stamp() = history.StampFor(**snapshot, request.moment());
  return response;
}

Result<v1::SimplifyResponse> SimplifyIn(const Snapshot& snapshot,
                                        const v1::SimplifyRequest& request,
                                        const std::stop_token& stop,
                                        std::span<const std::string> readable) {
  const auto subject = Subject::Find(snapshot, request.target());
  if (!subject) return Forward(subject);
  const v1::Asset& original = subject->spec();
  if (original.has_route()) {
    return subject->Refuse(
        "a route has no points of its own to remove; simplify the splines of its legs, and it "
        "follows them");
  }
  if (!original.has_track() && !original.has_spline()) {
    return subject->Refuse("only a track or a spline can be simplified, and this is a {}",
                           subject->asset().kind());
  }

  // The copy, and what the search keeps for each point or key.
  const size_t item_bytes = original.has_track() ? 250 : 700;
  internal::Hold(MemoryOf(original) + CountOf(original) * item_bytes);
  v1::SimplifyResponse response;
  v1::Asset& asset = *response.mutable_asset() = original;
  const auto simplify = [&]<typename T>(T) -> Result<double> {
    if (asset.has_track()) return ReduceTrack<T>(request.tolerance(), stop, *asset.mutable_track());
    const Entry* const stored = subject->target().entry;
    const auto riders =
        stored != nullptr ? RidersOf(snapshot, *stored, readable) : std::vector<const Entry*>();
    return SimplifySpline<T>(snapshot, *subject, request.tolerance(), riders, stop, response);
  };
  const auto error = WithPointType(subject->asset().dimensions(), simplify);
  if (!error) return Forward(error, AssetLabel(original.name()));

  response.set_error(*error);
  response.set_count_before(CountOf(original));
  response.set_count_after(CountOf(asset));
  return response;
}

}  // namespace curvecast
