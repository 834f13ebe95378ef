#include "curvecast/core/motion/internal/course.h"

#include <bit>
#include <cmath>
#include <memory>

#include "curvecast/core/motion/internal/reading.h"

namespace curvecast::internal {

template <BuiltInPoint T>
std::vector<uint64_t> Fingerprints(std::span<const T> points) {
  std::vector<uint64_t> prints;
  prints.reserve(points.size());
  for (const T& point : points) {
    // std::hash differs between platforms. Adding zero turns -0 into 0.
    uint64_t print = 0;
    for (const double number : Widen(point).at) {
      print ^= std::bit_cast<uint64_t>(number + 0.0);
      print = (print ^ (print >> 32)) * 0x9e3779b97f4a7c15;
      print = (print ^ (print >> 29)) * 0xbf58476d1ce4e5b9;
    }
    prints.push_back(print);
  }
  return prints;
}

std::span<const Itinerary::Knot> Course::Knots() const {
  const std::vector<Itinerary::Knot>* found = knots_;
  if (found != nullptr) return *found;
  auto made = std::make_unique<const std::vector<Itinerary::Knot>>(itinerary.MonotonicPieces());
  return knots_.compare_exchange_strong(found, made.get()) ? *made.release() : *found;
}

template <BuiltInPoint T>
double CourseOf<T>::DistanceOf(double coordinate) const {
  const Spline<T>& spline = path_.spline();
  return by_u_ ? spline.DistanceAt(spline.NormalizeU(coordinate))
               : spline.NormalizeDistance(coordinate);
}

template <BuiltInPoint T>
double CourseOf<T>::CoordinateAt(double distance) const {
  if (distance >= length) return Lap();
  return by_u_ ? path_.spline().UAt(distance) : distance;
}

template <BuiltInPoint T>
double CourseOf<T>::Lap() const {
  return by_u_ ? path_.spline().segment_count() : length;
}

template <BuiltInPoint T>
double CourseOf<T>::DistanceOfPoint(size_t point) const {
  const double u = path_.UOfPoint(point);
  const bool before_seam = point == 0 && path_.point_count() > 1 && u > path_.UOfPoint(1);
  return path_.spline().DistanceAt(u) - (before_seam ? length : 0);
}

template <BuiltInPoint T>
bool CourseOf<T>::IsJoint(size_t point) const {
  const double u = path_.UOfPoint(point);
  // The outermost points of an open B-spline only share the places of their neighbours.
  const size_t last = path_.point_count() - 1;
  if (!closed && last > 0 && (point == 0 || point == last) &&
      path_.UOfPoint(point == 0 ? 1 : last - 1) == u)
    return false;
  return u == std::floor(u);
}

template std::vector<uint64_t> Fingerprints(std::span<const double>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec2>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec3>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec4>);
template class CourseOf<double>;
template class CourseOf<Vec2>;
template class CourseOf<Vec3>;
template class CourseOf<Vec4>;

}  // namespace curvecast::internal
