#include "curvecast/core/motion/internal/course.h"

#include <memory>

namespace curvecast::internal {
namespace {

// As kRoundingShare, but also through a trip from a distance to `u`.
constexpr double kSolvingShare = 1e-9;

}  // namespace

std::span<const Itinerary::Knot> Course::Knots() const {
  const std::vector<Itinerary::Knot>* found = knots_;
  if (found != nullptr) return *found;
  auto made = std::make_unique<const std::vector<Itinerary::Knot>>(itinerary.MonotonicPieces());
  return knots_.compare_exchange_strong(found, made.get()) ? *made.release() : *found;
}

double Course::DistanceOf(double coordinate) const {
  return layout.by_u ? way.ruler().DistanceAt(coordinate)
                     : Normalize(coordinate, way.length(), way.closed());
}

double Course::CoordinateAt(double distance) const {
  if (distance >= way.length()) return Lap();
  return layout.by_u ? way.ruler().UAt(distance) : distance;
}

double Course::Gap(double coordinate, double place) const {
  const double gap = std::abs(coordinate - place);
  if (!way.closed() || !(Lap() > 0)) return gap;
  const double rest = std::fmod(gap, Lap());
  return std::min(rest, Lap() - rest);
}

std::vector<Course::Visit> Course::VisitsTo(double place, bool at_rest) const {
  const auto knots = Knots();
  const double lap = Lap();
  const auto gap = [&](const Itinerary::Knot& knot) { return Gap(knot.coordinate, place); };
  const double nearest = std::ranges::min(knots, {}, gap).coordinate;
  const bool on_knot = Gap(nearest, place) <= (at_rest ? kSolvingShare : kRoundingShare) * lap;

  std::vector<Visit> visits;
  if (on_knot) {
    // The two ends of a whole lap are one place.
    std::vector<double> seen;
    for (const Itinerary::Knot& knot : knots) {
      if (Gap(knot.coordinate, nearest) > kRoundingShare * lap ||
          std::ranges::find(seen, knot.coordinate) != seen.end())
        continue;
      itinerary.AddVisits(knots, seen.emplace_back(knot.coordinate), visits);
    }
  } else if (way.closed() && lap > 0) {
    const auto [least, greatest] = std::ranges::minmax(knots, {}, &Itinerary::Knot::coordinate);
    const auto last = static_cast<int>(std::floor(greatest.coordinate / lap));
    for (auto n = static_cast<int>(std::floor(least.coordinate / lap)); n <= last; ++n)
      itinerary.AddVisits(knots, place + n * lap, visits);
  } else {
    itinerary.AddVisits(knots, place, visits);
  }
  if (visits.empty()) itinerary.AddVisits(knots, nearest, visits);
  return visits;
}

double Course::ShareOfWait(double time_ms, double coordinate) const {
  std::vector<Visit> visits;
  itinerary.AddVisits(Knots(), coordinate, visits);
  for (const Visit& visit : visits) {
    if (visit.enter_ms <= time_ms && time_ms <= visit.leave_ms && visit.enter_ms < visit.leave_ms)
      return (time_ms - visit.enter_ms) / (visit.leave_ms - visit.enter_ms);
  }
  return 0;
}

Course::Visit Course::FirstVisitTo(double distance) const {
  const double within = Normalize(distance, way.length(), way.closed());
  const double place = CoordinateAt(within);
  std::vector<Visit> visits = VisitsTo(place, /*at_rest=*/true);
  // Only the two ends of a whole lap are one place with two distances.
  const Box<double>& range = layout.stretch.range;
  const double last = layout.reverse ? range.min : range.max;
  const bool is_end = way.closed() && layout.length == way.length() &&
                      std::abs(distance - last) <= kSolvingShare * way.length();
  const auto [first, final] = std::ranges::minmax(visits, {}, &Visit::enter_ms);
  return is_end ? final : first;
}

double Course::TimeAt(double distance) const {
  const double enter_ms = FirstVisitTo(distance).enter_ms;
  return enter_ms == 0 ? itinerary.start_ms() : itinerary.pacing().start_ms + enter_ms;
}

}  // namespace curvecast::internal
