#include "curvecast/core/motion/internal/ruler.h"

namespace curvecast::internal {

double Ruler::Of(const PathPlace& place) const {
  if (place.point) {
    const double u = UOfPoint(*place.point);
    return by_u ? u : DistanceAt(u);
  }
  if (place.distance >= length) return place.distance > 0 ? lap() : 0;
  return by_u ? UAt(place.distance) : place.distance;
}

double Ruler::DistanceOf(double coordinate) const {
  if (!by_u) return coordinate;
  const double u = Normalize(coordinate, segment_count, closed);
  return DistanceAt(u) + (closed ? std::round((coordinate - u) / lap()) * length : 0);
}

double Ruler::CoordinateAt(double distance) const {
  if (!by_u) return distance;
  const double within = Normalize(distance, length, closed);
  const bool laps = closed && length > 0;
  return Of({.distance = within}) + (laps ? std::round((distance - within) / length) * lap() : 0);
}

}  // namespace curvecast::internal
