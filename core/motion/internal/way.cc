#include "curvecast/core/motion/internal/way.h"

#include <bit>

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

template std::vector<uint64_t> Fingerprints(std::span<const double>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec2>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec3>);
template std::vector<uint64_t> Fingerprints(std::span<const Vec4>);

double Way::Stretch::OnSpline(double distance) const {
  return std::clamp(reverse ? to - (distance - start) : from + (distance - start), from, to);
}

double Way::Stretch::OnWay(double spline_distance) const {
  const double on = std::clamp(spline_distance, from, to);
  return start + (reverse ? to - on : on - from);
}

Way::Way(const Ruler& ruler, std::string name, std::vector<uint64_t> fingerprints)
    : ruler_(ruler),
      name_(std::move(name)),
      fingerprints_(std::move(fingerprints)),
      stretches_{{this, 0, 0, ruler.length, false}} {}

Way::Way(const Ruler& ruler, const LegTable& legs, std::span<const Way* const> splines)
    : ruler_(ruler) {
  for (const LegTable::Stretch& part : legs.stretches()) {
    stretches_.push_back(
        {splines[stretches_.size()], part.start, part.from, part.to, part.reverse});
  }
}

size_t Way::StretchAt(double distance) const {
  const auto next = std::ranges::upper_bound(stretches_.begin() + 1, stretches_.end(), distance, {},
                                             &Stretch::start);
  return next - stretches_.begin() - 1;
}

double Way::DistanceOfPoint(size_t point) const {
  const double u = ruler_.UOfPoint(point);
  const bool before_seam = point == 0 && ruler_.point_count > 1 && u > ruler_.UOfPoint(1);
  return ruler_.DistanceAt(u) - (before_seam ? length() : 0);
}

bool Way::IsJoint(size_t point) const {
  const double u = ruler_.UOfPoint(point);
  // The outermost points of an open B-spline only share the places of their neighbours.
  const size_t last = ruler_.point_count - 1;
  if (!closed() && last > 0 && (point == 0 || point == last) &&
      ruler_.UOfPoint(point == 0 ? 1 : last - 1) == u)
    return false;
  return u == std::floor(u);
}

}  // namespace curvecast::internal
