#include "curvecast/core/world/assets/places.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

// `end` is "from" or "to". Nothing if it is not given.
Result<std::optional<double>> DistanceOfEnd(const PathAsset& path, const char* end,
                                            const RangeEnd& place) {
  if ((place.distance ? 1 : 0) + (place.point ? 1 : 0) + (place.marker.empty() ? 0 : 1) > 1)
    return InvalidArgument("{0}_distance, {0}_point, {0}_marker: at most one may be given", end);
  if (!place.point && place.marker.empty()) return place.distance;
  const auto found =
      place.point ? DistanceOfPoint(path, *place.point) : DistanceOfMarker(path, place.marker);
  if (!found) return Forward(found, fmt::format("{}_{}", end, place.point ? "point" : "marker"));
  return *found;
}

bool AreOnePlace(const internal::Way& way, double a, double b) {
  const double gap = std::abs(a - b);
  return std::min(gap, way.closed() ? way.length() - gap : gap) <= 1e-9 * way.length();
}

}  // namespace

Result<double> DistanceOfPoint(const PathAsset& path, size_t point) {
  const internal::Ruler& ruler = path.way().ruler();
  if (point < ruler.point_count) return ruler.Of({point});
  return InvalidArgument("the {} has {} points, got {}", path.kind(), ruler.point_count, point);
}

std::vector<const PathMark*> MarkersNamed(const PathAsset& path, const std::string& name) {
  std::vector<const PathMark*> named;
  internal::Spend(path.markers().size() / 8);
  for (const PathMark& marker : path.markers()) {
    if (marker.name != name) continue;
    internal::Spend(named.size() / 16);
    const auto is_there = [&](const PathMark* other) {
      return AreOnePlace(path.way(), other->distance, marker.distance);
    };
    if (std::ranges::none_of(named, is_there)) named.push_back(&marker);
  }
  return named;
}

Result<double> DistanceOfMarker(const PathAsset& path, const std::string& name) {
  const std::vector<const PathMark*> named = MarkersNamed(path, name);
  if (named.size() == 1) return named[0]->distance;
  if (named.empty()) return InvalidArgument("the {} has no marker {}", path.kind(), Quoted(name));
  return InvalidArgument("the {} has the marker {} at {} places, and this needs just one",
                         path.kind(), Quoted(name), named.size());
}

Result<RangeDistances> ReadRange(const PathAsset& path, const RangeEnd& from, const RangeEnd& to) {
  const auto begin = DistanceOfEnd(path, "from", from);
  if (!begin) return Forward(begin);
  const auto end = DistanceOfEnd(path, "to", to);
  if (!end) return Forward(end);
  RangeDistances range = {begin->value_or(0), *end};
  const internal::Way& way = path.way();
  const bool is_named = (*begin && !from.distance) || !to.distance;
  if (!range.to || !is_named) return range;
  const auto within = [&](double distance) {
    return internal::Normalize(distance, way.length(), way.closed());
  };
  if (AreOnePlace(way, within(range.from), within(*range.to))) {
    range.to = way.closed() ? std::nullopt : std::optional(range.from);
  } else if (!way.closed() && *range.to < range.from) {
    return InvalidArgument(
        "{}: is at {}, before the beginning at {}; to go backwards, swap them and set reverse",
        to.distance ? "to_distance"
        : to.point  ? "to_point"
                    : "to_marker",
        *range.to, range.from);
  }
  return range;
}

Result<> CheckMarkers(const google::protobuf::RepeatedPtrField<v1::PathMarker>& markers,
                      size_t point_count) {
  for (int i = 0; i < markers.size(); ++i) {
    const v1::PathMarker& marker = markers[i];
    if (auto ok = CheckMarkerName(i, marker.name()); !ok) return ok;
    if (marker.place_case() == v1::PathMarker::PLACE_NOT_SET) {
      return InvalidArgument("markers[{}]: needs a distance or a point, got neither", i);
    }
    if (!std::isfinite(marker.distance()) || marker.distance() < 0) {
      return InvalidArgument("markers[{}].distance: must be finite and 0 or more, got {}", i,
                             marker.distance());
    }
    if (marker.point() >= point_count) {
      return InvalidArgument("markers[{}].point: must be a point's index, from 0 to {}, got {}", i,
                             point_count - 1, marker.point());
    }
  }
  return {};
}

void AddMarkers(const google::protobuf::RepeatedPtrField<v1::PathMarker>& markers,
                const internal::Ruler& ruler, std::vector<PathMark>& marks) {
  marks.reserve(marks.size() + markers.size());
  for (const v1::PathMarker& marker : markers) {
    const PathPlace place =
        marker.has_point() ? PathPlace{marker.point()} : PathPlace{.distance = marker.distance()};
    marks.push_back({marker.name(), ruler.Of(place), place.point});
  }
}

}  // namespace curvecast
