#include "curvecast/core/world/playback/switcher.h"

#include "curvecast/core/motion/internal/joining.h"
#include "curvecast/core/world/assets/mover_builder.h"
#include "curvecast/core/world/assets/route_builder.h"

namespace curvecast {

// Where a mover's path meets a route.
struct Switcher::Meeting {
  // Along the old path, along the route, and from the mover in the way that it is going.
  double on_path;
  double on_route;
  double ahead;
};

namespace {

// How far it is from one distance to another, in the way that a mover is going. Round a closed path
// it is never negative.
double AheadOn(const internal::Way& way, double from, double to, bool reverse) {
  const double ahead = reverse ? from - to : to - from;
  const double slack = 1e-9 * way.length();
  if (std::abs(ahead) <= slack) return 0;
  if (!way.closed()) return ahead;
  const double wrapped = ahead < 0 ? ahead + way.length() : ahead;
  return wrapped < way.length() - slack ? wrapped : 0;
}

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

v1::SwitchPlace PlaceOfMover(const internal::Course& course, double time_ms) {
  const internal::Progress progress = course.itinerary.At(time_ms);
  v1::SwitchPlace place;
  place.set_distance(course.DistanceOf(progress.coordinate));
  place.set_reverse(progress.descending);
  place.set_done(progress.done);
  return place;
}

// How far a mover is into the wait that it is in, from 0 to 1.
double ShareOfWaitAt(const internal::Course& course, double time_ms) {
  const internal::Pacing& pacing = course.itinerary.pacing();
  const internal::Progress progress = course.itinerary.At(time_ms);
  if (progress.rate != 0 || progress.done) return 0;
  const double played_ms =
      course.itinerary.MirroredMs(time_ms) - pacing.start_ms - progress.lap * pacing.pass_ms;
  if (!IsReturning(pacing, progress.lap)) return course.ShareOfWait(played_ms, progress.coordinate);
  return 1 - course.ShareOfWait(pacing.pass_ms - played_ms, progress.coordinate);
}

double TimeAtPlace(const internal::Course& course, double distance, double share_of_wait) {
  const internal::Course::Visit visit = course.FirstVisitTo(distance);
  return course.itinerary.pacing().start_ms +
         (visit.enter_ms + (visit.leave_ms - visit.enter_ms) * share_of_wait);
}

// How far a carriage is behind its leader, for one that is heading this way.
double BehindOf(const internal::Course& course, bool reverse) {
  return reverse ? course.shift : 0 - course.shift;
}

}  // namespace

const v1::Asset& LeadingSpec(const Snapshot& content, const Target& target) {
  const Entry* entry = target.entry != nullptr ? target.entry : target.pacer;
  if (entry == nullptr || !target.spec->has_mover()) return *target.spec;
  const EntryPtr& leader = content.Find(entry->leader_name());
  return leader ? leader->spec() : entry->spec();
}

Switcher::Switcher(const Snapshot& content, const Target& target)
    : content_(content), target_(target), timing_(&LeadingSpec(content, target).mover()) {}

Act Switcher::First() const {
  Act act{{target_.asset, target_.asset->timed()}};
  if (act.asset->course() == nullptr) return act;
  const internal::Ruler& ruler = act.asset->course()->way.ruler();
  for (const v1::Stop& stop : timing_->stops()) {
    if (!stop.marker().empty()) continue;
    const double distance = stop.has_distance()
                                ? internal::Normalize(stop.distance(), ruler.length, ruler.closed)
                                : ruler.Of({stop.point()});
    act.stops.push_back({0, stop.wait_ms(), distance});
  }
  return act;
}

Result<PathPtr> Switcher::RouteOf(const v1::InstanceChange& change) const {
  v1::Instance alone;
  alone.mutable_target()->set_name(target_.spec->name());
  *alone.add_changes() = change;
  const Parts parts = content_.PartsIn(SwitchReferencesOf(alone));
  const std::string& owner = target_.spec->name();
  auto route =
      change.has_route()
          ? CompileRoute(change.route(), owner, FinderOf(parts))
          : CompiledPart(owner, {"spline", &change.spline(), v1::Asset::kSpline}, FinderOf(parts))
                .map(AsPath);
  if (!route)
    return Fail(route.error().code, "{}{}", change.has_route() ? "route." : "",
                route.error().message);
  if ((*route)->dimensions() == target_.asset->dimensions()) return route;
  return InvalidArgument("{}: must have {} dimensions, got {}",
                         change.has_route() ? "route" : "spline", target_.asset->dimensions(),
                         (*route)->dimensions());
}

Result<MoverPtr> Switcher::Mount(const PathPtr& path, std::vector<Stop> stops, double from_distance,
                                 double behind) const {
  const auto& own = static_cast<const AnyMover&>(*target_.asset);
  const internal::Course& course = *own.course();
  MoverSpec spec = TimingOf(*timing_);
  // It keeps its speed, and not its time for a pass.
  if (spec.duration_ms)
    spec.speed = course.layout.length * 1000 / *std::exchange(spec.duration_ms, {});
  spec.wrap = path->way().closed() ? Wrap::kLoop : Wrap::kClamp;
  spec.repeat = 0;
  spec.reverse = false;
  spec.from_distance = from_distance;
  spec.side_offset = own.side_offset();
  spec.exit_speed = target_.spec->mover().exit_speed();
  spec.stops = std::move(stops);
  for (const v1::Stop& stop : timing_->stops()) {
    if (!stop.marker().empty()) AddStopsAtMarker(*path, stop.marker(), stop.wait_ms(), spec.stops);
  }
  const auto is_limit = [&](const ChannelInfo& channel) {
    return channel.name == timing_->drive().limit();
  };
  if (spec.drive && std::ranges::none_of(path->channels(), is_limit)) spec.drive->limit.clear();
  const double exit_speed = spec.exit_speed;
  auto mover = MoverOn(path, std::move(spec));
  return mover && behind != 0 ? (*mover)->Carriage({behind, 0, exit_speed}) : mover;
}

Result<std::optional<Switcher::Taken>> Switcher::Switch(const v1::InstanceChange& change,
                                                        const Act& act, double time_ms) const {
  const char* const field = change.has_route() ? "route" : "spline";
  if (timing_->has_progress())
    return InvalidArgument("{}: a mover with a progress track cannot switch", field);
  const auto found = RouteOf(change);
  if (!found) return Forward(found);
  const PathPtr& route = *found;

  // A switch that Rebase has pinned was thrown before any ring had taken over.
  const bool on_ring = act.IsOnRing(time_ms) && !change.has_thrown();
  const auto& mover = static_cast<const AnyMover&>(on_ring ? *act.ring : *act.asset);
  const internal::Course& course = *mover.course();
  double mover_ms = on_ring ? act.At(time_ms).time_ms : time_ms;
  mover_ms += PeriodsBeforeStart(course.itinerary, mover_ms) * course.itinerary.period_ms();
  const PathAsset& path = *mover.path();
  const internal::Way& way = path.way();
  v1::SwitchPlace thrown = change.has_thrown() ? change.thrown() : PlaceOfMover(course, mover_ms);
  thrown.set_distance(internal::Normalize(thrown.distance(), way.length(), way.closed()));
  const double here = thrown.distance();
  const double waited = ShareOfWaitAt(course, mover_ms);

  const Vec4 position = path.PoseAt(here).position;
  const std::optional<double> on_route = PassOf(*route, position, path);
  if (thrown.arrived() || (on_route && route->way().closed())) {
    thrown.set_arrived(true);
    const auto direct = Mount(route, {}, 0, BehindOf(course, thrown.reverse()));
    if (!direct) return Forward(direct, field);
    const double distance = route->NearestTo(position, {}).distance;
    return Taken{{*direct}, TimeAtPlace(*(*direct)->course(), distance, waited), thrown};
  }

  Meeting meeting = {here, on_route.value_or(0), 0};
  if (!on_route) {
    const double end = thrown.reverse() ? 0 : way.length();
    const DistanceWindow ahead = {(here + end) / 2, std::abs(end - here) / 2};
    const std::vector<double> meetings = MeetingsOn(path, *route, ahead);
    if (meetings.empty())
      return InvalidArgument("{}: has no junction with the mover's path", field);
    const auto ahead_to = [&](double distance) {
      return AheadOn(way, here, distance, thrown.reverse());
    };
    const double nearest = std::ranges::min(meetings, {}, [&](double distance) {
      return std::pair(ahead_to(distance) < 0, std::abs(ahead_to(distance)));
    });
    // One that was taken stays so, even if an edit has moved the junction back past its place.
    if (ahead_to(nearest) < 0 && !change.has_thrown()) return std::nullopt;
    meeting = {nearest, route->NearestTo(path.PoseAt(nearest).position, {}).distance,
               ahead_to(nearest)};
  }
  auto taken =
      Join(mover, on_ring ? std::span<const Stop>() : act.stops, thrown, waited, meeting, route);
  if (!taken) return Forward(taken, field);
  return std::move(*taken);
}

Result<Switcher::Taken> Switcher::Join(const AnyMover& mover, std::span<const Stop> stops,
                                       const v1::SwitchPlace& thrown, double share_of_wait,
                                       const Meeting& meeting, const PathPtr& route) const {
  const internal::Course& course = *mover.course();
  const internal::Way& way = course.way;
  const bool reverse = thrown.reverse();
  // Two laps of a closed path leave a whole one behind the mover, wherever it is.
  const RangeDistances behind = way.closed() ? RangeDistances{meeting.on_path}
                                : reverse    ? RangeDistances{meeting.on_path, way.length()}
                                             : RangeDistances{0, meeting.on_path};
  std::vector<AssetLeg> legs(way.closed() ? 2 : 1, {mover.shared_path(), behind, reverse});
  const size_t junction_point = legs.size();
  legs.resize(legs.size() + (route->way().closed() ? 2 : 1), {route, {meeting.on_route}});
  const auto joined = JoinPaths(legs, /*closed=*/false);
  if (!joined) return Forward(joined);

  const double junction = (*joined)->way().ruler().Of({junction_point});
  const auto on_joined = [&](double distance) {
    return junction - AheadOn(way, distance, meeting.on_path, reverse);
  };
  double here = std::clamp(junction - meeting.ahead, 0.0, junction);
  // One that stands on a marker has fired it, so rounding must not leave it just short.
  for (const PathMark& marker : (*joined)->markers()) {
    if (std::abs(marker.distance - here) <= 1e-9 * way.length()) here = marker.distance;
  }
  Taken taken{.thrown = thrown};
  Act& act = taken.act;
  for (const Stop& stop : stops) {
    const double distance = on_joined(stop.distance.value_or(0));
    if (distance <= junction) act.stops.push_back({0, stop.wait_ms, distance});
  }
  if (thrown.done() && (timing_->has_drive() || timing_->ease() != v1::Ease::NONE))
    act.stops.push_back({0, 0, here});
  const Box<double>& range = course.layout.stretch.range;
  const double from =
      way.closed() ? 0 : std::clamp(on_joined(reverse ? range.max : range.min), 0.0, here);
  const auto lead = Mount(*joined, act.stops, from, BehindOf(course, reverse));
  if (!lead) return Forward(lead);
  act.asset = *lead;
  taken.time_ms = TimeAtPlace(*(*lead)->course(), here, share_of_wait);
  if (!route->way().closed()) return taken;

  const auto ring = Mount(route, {}, 0, BehindOf(course, reverse));
  if (!ring) return Forward(ring);
  // A lap and an odd share: every carriage is on the ring by then, and no marker is likely there.
  const double past_junction = 1.381966 * route->way().length();
  act.ring = *ring;
  act.handover_ms = (*lead)->course()->TimeAt(junction + past_junction);
  act.ring_ms = (*ring)->course()->TimeAt(meeting.on_route + past_junction);
  act.ring_travelled =
      (*lead)->Read(act.handover_ms).travelled - (*ring)->Read(act.ring_ms).travelled;
  return taken;
}

}  // namespace curvecast
