#include "curvecast/core/world/playback/turnout.h"

#include "curvecast/core/motion/internal/joining.h"
#include "curvecast/core/motion/internal/place_map.h"

namespace curvecast {
namespace {

// Where `other` passes `position`, within `window`. `path` is where that position came from.
std::optional<double> PassOf(const PathAsset& other, const Vec4& position, const PathAsset& path,
                             std::optional<DistanceWindow> window = {}) {
  internal::Spend(10);
  const NearestPlace<Vec4> nearest = other.NearestTo(position, window);
  const double longer = std::max(path.way().length(), other.way().length());
  if (nearest.gap > internal::MeetingTolerance(position, longer)) return std::nullopt;
  return nearest.distance;
}

// The distances at which another path may begin or cease to run with this one.
std::vector<double> Landmarks(const PathAsset& path) {
  std::vector<double> distances = path.Junctions();
  for (const internal::Way::Stretch& stretch : path.way().stretches())
    distances.push_back(stretch.start);
  distances.push_back(path.way().length());
  return distances;
}

// The distances along `path` of its junctions with `route`. One that it passes twice is taken from
// the stretch that is `ahead`, if that has it.
std::vector<double> MeetingsOn(const PathAsset& path, const PathAsset& route,
                               std::optional<DistanceWindow> ahead) {
  std::vector<double> meetings;
  for (const double distance : Landmarks(path)) {
    if (PassOf(route, path.PoseAt(distance).position, path)) meetings.push_back(distance);
  }
  for (const double distance : Landmarks(route)) {
    const Vec4 position = route.PoseAt(distance).position;
    std::optional<double> pass = PassOf(path, position, route, ahead);
    if (!pass) pass = PassOf(path, position, route);
    if (pass) meetings.push_back(*pass);
  }
  return meetings;
}

bool IsEndOf(const internal::Way& route, double distance) {
  return !route.closed() && distance >= route.length() * (1 - 1e-9);
}

// The mover is on the route at `found`. Of all the route's passes there, this takes the first that
// goes on in the mover's way, or else the first that goes on at all.
Turnout TurnoutInPlace(const PathAsset& path, double here, bool reverse, const PathAsset& route,
                       double found) {
  std::vector<double> passes = {here};
  if (&route != &path) passes = SamePlacesOn(route.way(), path.way(), here);
  passes.push_back(found);
  const PathAsset::Pose pose = path.PoseAt(here);
  // From the mover, back along the way that it came.
  const Vec4 back = reverse ? pose.leaving : pose.arriving * -1.0;
  const auto turns_back = [&](double pass) {
    constexpr double kSameWay = 0.999999;
    return !IsEndOf(route.way(), pass) && Dot(route.PoseAt(pass).leaving, back) > kSameWay;
  };
  const double pass = std::ranges::min(passes, {}, [&](double distance) {
    return std::pair(IsEndOf(route.way(), distance), turns_back(distance));
  });
  return {here, pass, 0, turns_back(pass)};
}

}  // namespace

double AheadOn(const internal::Way& way, double from, double to, bool reverse) {
  const double ahead = reverse ? from - to : to - from;
  const double slack = 1e-9 * way.length();
  if (std::abs(ahead) <= slack) return 0;
  if (!way.closed()) return ahead;
  const double wrapped = ahead < 0 ? ahead + way.length() : ahead;
  return wrapped < way.length() - slack ? wrapped : 0;
}

std::vector<double> SamePlacesOn(const internal::Way& other, const internal::Way& way,
                                 double distance) {
  const internal::Way::Stretch& on = way.stretches()[way.StretchAt(distance)];
  return internal::PassesOf(other, on.spline->name(), on.OnSpline(distance));
}

std::optional<Turnout> FindTurnout(const PathAsset& path, double here, bool reverse,
                                   const PathAsset& route) {
  if (const auto on_route = PassOf(route, path.PoseAt(here).position, path))
    return TurnoutInPlace(path, here, reverse, route, *on_route);
  const double end = reverse ? 0 : path.way().length();
  const DistanceWindow ahead = {(here + end) / 2, std::abs(end - here) / 2};
  std::vector<Turnout> meetings;
  for (const double distance : MeetingsOn(path, route, ahead)) {
    meetings.push_back({distance, route.NearestTo(path.PoseAt(distance).position, {}).distance,
                        AheadOn(path.way(), here, distance, reverse)});
  }
  // Where a route ends, such as a pit lane's exit, there is no way into it.
  std::erase_if(meetings, [&](const Turnout& at) { return IsEndOf(route.way(), at.on_route); });
  if (meetings.empty()) return std::nullopt;
  return std::ranges::min(
      meetings, {}, [](const Turnout& at) { return std::pair(at.ahead < 0, std::abs(at.ahead)); });
}

}  // namespace curvecast
