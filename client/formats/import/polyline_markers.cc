#include "curvecast/client/formats/import/polyline_markers.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace curvecast {

std::vector<size_t> MarkPointsOn(const std::vector<NamedPoint>& points, double reach,
                                 v1::Spline& spline, size_t& work) {
  // A corner beats a place between two, then the nearer wins, and then the earlier.
  struct Place {
    bool is_between;
    double gap, distance;
    int corner;
  };
  std::map<size_t, Place> places;
  const auto offer = [&](size_t index, const Place& place) {
    if (!(place.gap <= reach)) return;
    Place& best = places.try_emplace(index, place).first->second;
    if (std::tie(place.is_between, place.gap) < std::tie(best.is_between, best.gap)) best = place;
  };
  const int count = spline.points_size();
  const auto corner = [&](int i) {
    return Vec2{spline.points(i).position(0), spline.points(i).position(1)};
  };
  double distance = 0;
  for (int i = 0; i < count; ++i) {
    const Vec2 from = corner(i);
    const Vec2 to = i + 1 < count || spline.closed() ? corner((i + 1) % count) : from;
    const double length = Length(to - from);
    const auto is_left = [&](const NamedPoint& point) {
      return point.position[0] < std::min(from[0], to[0]) - reach;
    };
    for (size_t p = std::partition_point(points.begin(), points.end(), is_left) - points.begin();
         p < points.size() && points[p].position[0] <= std::max(from[0], to[0]) + reach; ++p) {
      ++work;
      const Vec2 offset = points[p].position - from;
      offer(p, {false, Length(offset), distance, i});
      if (length == 0) continue;
      const Vec2 direction = (to - from) / length;
      const double along = std::clamp(Dot(offset, direction), 0.0, length);
      offer(p, {true, Length(offset - direction * along), distance + along, i});
    }
    distance += length;
  }

  std::vector<size_t> taken;
  taken.reserve(places.size());
  for (const auto& entry : places) taken.push_back(entry.first);
  std::stable_sort(taken.begin(), taken.end(),
                   [&](size_t a, size_t b) { return places[a].distance < places[b].distance; });
  for (const size_t index : taken) {
    v1::PathMarker& marker = *spline.add_markers();
    marker.set_name(points[index].name);
    if (const Place& place = places[index]; place.is_between) {
      marker.set_distance(place.distance);
    } else {
      marker.set_point(place.corner);
    }
  }
  return taken;
}

}  // namespace curvecast
