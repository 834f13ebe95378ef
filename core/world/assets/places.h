#pragma once

// Places on a spline or a route: markers, points and distances.

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/path_asset.h"

namespace curvecast {

// These give a distance along `path`. Their errors lack the name of the field.
[[nodiscard]] Result<double> DistanceOfPoint(const PathAsset& path, size_t point);
// Fails unless the markers of this name are at exactly one place.
[[nodiscard]] Result<double> DistanceOfMarker(const PathAsset& path, const std::string& name);

// One marker of this name for each place that has any.
[[nodiscard]] std::vector<const PathMark*> MarkersNamed(const PathAsset& path,
                                                        const std::string& name);

// The place of a Junction or a Place. The error begins with the field, after a dot, or with ": ".
template <typename Message>
[[nodiscard]] Result<double> DistanceOfPlace(const PathAsset& path, const Message& place) {
  if (place.has_marker() || place.has_point()) {
    const auto found = place.has_marker() ? DistanceOfMarker(path, place.marker())
                                          : DistanceOfPoint(path, place.point());
    return found ? found : Forward(found, place.has_marker() ? ".marker" : ".point");
  }
  if (!place.has_distance()) return InvalidArgument(": needs a marker, a point or a distance");
  if (!std::isfinite(place.distance()))
    return InvalidArgument(".distance: must be finite, got {}", place.distance());
  return internal::Normalize(place.distance(), path.way().length(), path.way().closed());
}

// One end of a range, as it was written.
struct RangeEnd {
  std::optional<double> distance;
  std::optional<size_t> point;
  const std::string& marker;
};

// What `from_distance` and `to_distance` come to.
struct RangeDistances {
  double from = 0;
  std::optional<double> to;
};

[[nodiscard]] Result<RangeDistances> ReadRange(const PathAsset& path, const RangeEnd& from,
                                               const RangeEnd& to);

// The range of a Mover or a Leg. The error names the field.
template <typename Message>
[[nodiscard]] Result<RangeDistances> ReadRange(const PathAsset& path, const Message& range) {
  const auto given = [](bool has, auto value) { return has ? std::optional(value) : std::nullopt; };
  return ReadRange(path,
                   {given(range.from_distance() != 0, range.from_distance()),
                    given(range.has_from_point(), range.from_point()), range.from_marker()},
                   {given(range.has_to_distance(), range.to_distance()),
                    given(range.has_to_point(), range.to_point()), range.to_marker()});
}

// Fails, naming the field, unless each marker has a name and a place. `point_count` is the path's.
[[nodiscard]] Result<> CheckMarkers(
    const google::protobuf::RepeatedPtrField<v1::PathMarker>& markers, size_t point_count);

// Adds markers that have passed that check.
void AddMarkers(const google::protobuf::RepeatedPtrField<v1::PathMarker>& markers,
                const internal::Ruler& ruler, std::vector<PathMark>& marks);

}  // namespace curvecast
