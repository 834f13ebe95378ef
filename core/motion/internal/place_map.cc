#include "curvecast/core/motion/internal/place_map.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

// Where the place `distance` of the way under `on` is on another version of its spline.
double OnNewSpline(const Way::Stretch& on, const Way& spline, double distance) {
  const double place = on.OnSpline(distance);
  return on.spline == &spline ? place : PointMap(*on.spline, spline).At(place);
}

size_t NearestOf(const std::vector<double>& distances, double distance) {
  const auto gap = [&](double other) { return std::abs(other - distance); };
  return std::ranges::min_element(distances, {}, gap) - distances.begin();
}

bool IsSameLeg(const Way::Stretch& a, const Way::Stretch& b) {
  return a.reverse == b.reverse && a.spline->name() == b.spline->name();
}

}  // namespace

std::vector<double> PassesOf(const Way& way, const std::string& name, double distance) {
  Spend(way.stretches().size() / 8);
  std::vector<double> passes;
  for (const Way::Stretch& stretch : way.stretches()) {
    const Way& spline = *stretch.spline;
    if (spline.name() != name) continue;
    const double slack = 1e-9 * spline.length();
    const double lap = spline.closed() ? spline.length() : 0;
    const double way_round = stretch.reverse ? -lap : lap;
    for (const double place : {distance - way_round, distance, distance + way_round}) {
      if (place < stretch.from - slack || place > stretch.to + slack) continue;
      const double pass = stretch.OnWay(place);
      // Where one stretch runs on into the next, both have the place.
      if (passes.empty() || pass - passes.back() > 4 * slack) passes.push_back(pass);
    }
  }
  return passes;
}

PlaceMap::PlaceMap(const Way& was, const Way& is, bool by_ends)
    : was_(was), is_(is), by_ends_(by_ends) {
  if (!was.is_route() && !is.is_route()) points_.emplace(was, is);
}

double PlaceMap::At(double distance) const {
  if (points_) return points_->At(distance);
  if (&was_ == &is_) return distance;
  const size_t stretch = was_.StretchAt(distance);
  const std::optional<double> same = SamePlace(was_.stretches()[stretch], distance);
  return same ? *same : ByLegs(stretch, distance);
}

std::optional<double> PlaceMap::SamePlace(const Way::Stretch& on, double distance) const {
  const std::string& name = on.spline->name();
  const auto named = std::ranges::find_if(
      is_.stretches(), [&](const Way::Stretch& other) { return other.spline->name() == name; });
  if (named == is_.stretches().end()) return std::nullopt;
  const auto now = PassesOf(is_, name, OnNewSpline(on, *named->spline, distance));
  if (now.empty()) return std::nullopt;
  // A route of several laps passes it in each.
  const auto before = PassesOf(was_, name, on.OnSpline(distance));
  if (before.size() == now.size()) return now[NearestOf(before, distance)];
  if (!by_ends_) return now[NearestOf(now, distance)];
  return now[now.size() -
             std::clamp<size_t>(before.size() - NearestOf(before, distance), 1, now.size())];
}

double PlaceMap::ByLegs(size_t stretch, double distance) const {
  const auto a = was_.stretches();
  const auto b = is_.stretches();
  size_t front = a.size();
  size_t back = 0;
  if (a.size() != b.size()) {
    front = std::mismatch(a.begin(), a.end(), b.begin(), b.end(), IsSameLeg).first - a.begin();
    back = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), IsSameLeg).first - a.rbegin();
    back = std::min(back, std::min(a.size(), b.size()) - front);
  }
  // The part of each way that the place is in.
  const auto between_runs = [&](const Way& way) {
    const auto all = way.stretches();
    return Box<double>{front > 0 ? all[front - 1].end() : 0,
                       back > 0 ? all[all.size() - back].start : way.length()};
  };
  Box<double> from = between_runs(was_);
  Box<double> to = between_runs(is_);
  if (stretch < front || stretch >= a.size() - back) {
    const Way::Stretch& on = a[stretch];
    const Way::Stretch& twin = b[stretch < front ? stretch : stretch + b.size() - a.size()];
    if (on.spline->name() == twin.spline->name())
      return twin.OnWay(OnNewSpline(on, *twin.spline, distance));
    from = {on.start, on.end()};
    to = {twin.start, twin.end()};
  }
  const double share = from.max > from.min ? (distance - from.min) / (from.max - from.min) : 0;
  return std::clamp(to.min + (to.max - to.min) * share, 0.0, is_.length());
}

}  // namespace curvecast::internal
