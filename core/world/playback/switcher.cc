#include "curvecast/core/world/playback/switcher.h"

#include "curvecast/core/world/assets/mover_builder.h"
#include "curvecast/core/world/assets/route_builder.h"

namespace curvecast {

namespace {

v1::SwitchPlace PlaceOfMover(const internal::Course& course, double time_ms) {
  const internal::Progress progress = course.itinerary.At(time_ms);
  v1::SwitchPlace place;
  place.set_distance(course.DistanceOf(progress.coordinate));
  place.set_reverse(progress.descending);
  place.set_done(progress.done);
  place.set_speed(std::abs(progress.rate) * 1000);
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

// How many laps of a closed way a drive needs, beyond `spare`, to gain or lose `speed` at `rate`.
double LapsToReach(double speed, double rate, const internal::Way& way, double spare) {
  constexpr double kMostLaps = 64;
  const double laps = std::ceil(speed * speed / (2 * rate) / way.length() - spare);
  return laps > 0 ? std::min(laps, kMostLaps) : 0;
}

double BrakingOf(const v1::Drive& drive) {
  return drive.has_braking() ? drive.braking() : drive.acceleration();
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

Act Switcher::First() const { return {{target_.asset, target_.asset->timed()}}; }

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

std::vector<Stop> Switcher::StopsOn(const PathAsset& path) const {
  const internal::Way& own = target_.asset->timed()->course()->way;
  const internal::Way& way = path.way();
  std::vector<Stop> stops;
  for (const v1::Stop& stop : timing_->stops()) {
    if (!stop.marker().empty()) {
      AddStopsAtMarker(path, stop.marker(), stop.wait_ms(), stops);
      continue;
    }
    const double distance = stop.has_distance()
                                ? internal::Normalize(stop.distance(), own.length(), own.closed())
                                : own.ruler().Of({stop.point()});
    std::vector<double> passes = SamePlacesOn(way, own, distance);
    // The two ends of a closed way are one place.
    if (way.closed() && passes.size() > 1 && passes.back() - passes[0] >= way.length() * (1 - 1e-9))
      passes.pop_back();
    internal::Spend(passes.size());
    for (const double pass : passes) stops.push_back({0, stop.wait_ms(), pass});
  }
  return stops;
}

Result<MoverPtr> Switcher::Mount(const PathPtr& path, const v1::SwitchPlace& thrown,
                                 double from_distance, std::optional<double> rest) const {
  const auto& own = static_cast<const AnyMover&>(*target_.asset);
  const internal::Course& course = *own.course();
  MoverSpec spec = TimingOf(*timing_);
  // It keeps its speed, and not its time for a pass.
  if (spec.duration_ms)
    spec.speed = course.layout.length * 1000 / *std::exchange(spec.duration_ms, {});
  spec.wrap = path->way().closed() ? Wrap::kLoop : Wrap::kClamp;
  spec.repeat = 0;
  spec.reverse = thrown.backing();
  spec.from_distance = from_distance;
  // Offsets and shifts are measured along the path, so they change sign where it runs the other
  // way.
  const bool faces_back = course.layout.reverse != thrown.turned();
  spec.side_offset = faces_back != spec.reverse ? 0 - own.side_offset() : own.side_offset();
  const double behind = faces_back ? course.shift : 0 - course.shift;
  spec.exit_speed = target_.spec->mover().exit_speed();
  spec.stops = StopsOn(*path);
  if (rest) spec.stops.push_back({0, 0, *rest});
  const auto is_limit = [&](const ChannelInfo& channel) {
    return channel.name == timing_->drive().limit();
  };
  if (spec.drive && std::ranges::none_of(path->channels(), is_limit)) spec.drive->limit.clear();
  const double exit_speed = spec.exit_speed;
  auto mover = MoverOn(path, std::move(spec));
  return mover && behind != 0 ? (*mover)->Carriage({behind, 0, exit_speed}) : mover;
}

Result<std::optional<Switcher::Taken>> Switcher::Switch(const v1::InstanceChange& change,
                                                        const Act& act, double time_ms,
                                                        bool backing) const {
  const char* const field = change.has_route() ? "route" : "spline";
  if (timing_->has_progress())
    return InvalidArgument("{}: a mover with a progress track cannot switch", field);
  const auto found = RouteOf(change);
  if (!found) return Forward(found);
  const PathPtr& route = *found;
  const bool is_pinned = change.has_thrown();
  if (!is_pinned && route == act.route && backing == act.backing) return std::nullopt;

  // A switch that Rebase has pinned was thrown before any ring had taken over.
  const bool on_ring = act.IsOnRing(time_ms) && !is_pinned;
  const auto& mover = static_cast<const AnyMover&>(on_ring ? *act.ring : *act.asset);
  const internal::Course& course = *mover.course();
  double mover_ms = on_ring ? act.At(time_ms).time_ms : time_ms;
  mover_ms += PeriodsBeforeStart(course.itinerary, mover_ms) * course.itinerary.period_ms();
  const PathAsset& path = *mover.path();
  v1::SwitchPlace thrown = is_pinned ? change.thrown() : PlaceOfMover(course, mover_ms);
  thrown.set_distance(
      internal::Normalize(thrown.distance(), course.way.length(), course.way.closed()));
  const double waited = ShareOfWaitAt(course, mover_ms);
  if (thrown.arrived()) {
    const auto direct = Mount(route, thrown, 0, {});
    if (!direct) return Forward(direct, field);
    const double distance = route->NearestTo(path.PoseAt(thrown.distance()).position, {}).distance;
    return Taken{{*direct, route, thrown.backing(), thrown.turned()},
                 TimeAtPlace(*(*direct)->course(), distance, waited),
                 thrown};
  }

  if (!is_pinned) thrown.set_backing(backing);
  const auto turnout =
      FindTurnout(path, thrown.distance(), thrown.reverse() != thrown.backing(), *route);
  if (!turnout)
    return InvalidArgument("{}: has no junction with the mover's path that leads into it", field);
  // One that was taken stays so, even if an edit has moved the junction back past its place.
  if (turnout->ahead < 0 && !is_pinned) return std::nullopt;
  if (!is_pinned) thrown.set_turned(act.turned != (thrown.reverse() != course.layout.reverse));
  if (turnout->turns_back && thrown.backing()) {
    // The route runs the way that it faces, so it goes on backing up along that.
    thrown.set_backing(false);
  } else if (turnout->turns_back) {
    thrown.set_reverse(!thrown.reverse());
    thrown.set_turned(!thrown.turned());
    thrown.set_speed(0);
  }
  auto taken = Join(mover, thrown, waited, *turnout, route);
  if (!taken) return Forward(taken, field);
  return std::move(*taken);
}

Result<Switcher::Taken> Switcher::Join(const AnyMover& mover, const v1::SwitchPlace& thrown,
                                       double share_of_wait, const Turnout& turnout,
                                       const PathPtr& route) const {
  const internal::Course& course = *mover.course();
  const internal::Way& way = course.way;
  const bool reverse = thrown.reverse() != thrown.backing();
  // Played backwards, a drive gains speed as it would lose it.
  const v1::Drive& drive = timing_->drive();
  const double gain = thrown.backing() ? BrakingOf(drive) : drive.acceleration();
  const double loss = thrown.backing() ? drive.acceleration() : BrakingOf(drive);
  const auto laps = [&](double rate, const internal::Way& on, double spare) {
    return timing_->has_drive() ? LapsToReach(drive.top_speed(), rate, on, spare) : 0;
  };
  // A lap and an odd share: every carriage is on the ring by then, and no marker is likely there.
  constexpr double kHandover = 1.381966;
  const double laps_to_handover = kHandover + laps(gain, route->way(), kHandover);
  const double ring_laps = std::ceil(laps_to_handover) + laps(loss, route->way(), 2 - kHandover);
  // Two laps of a closed path leave a whole one behind the mover, wherever it is.
  const RangeDistances behind = way.closed() ? RangeDistances{turnout.on_path}
                                : reverse    ? RangeDistances{turnout.on_path, way.length()}
                                             : RangeDistances{0, turnout.on_path};
  const auto junction_point = static_cast<size_t>(way.closed() ? 2 + laps(gain, way, 1) : 1);
  std::vector<AssetLeg> legs(junction_point, {mover.shared_path(), behind, reverse});
  legs.resize(legs.size() + static_cast<size_t>(route->way().closed() ? ring_laps : 1),
              {route, {turnout.on_route}});
  const auto joined = JoinPaths(legs, /*closed=*/false);
  if (!joined) return Forward(joined);

  const double junction = (*joined)->way().ruler().Of({junction_point});
  double here = std::clamp(junction - turnout.ahead, 0.0, junction);
  // One that stands on a marker has fired it, so rounding must not leave it just short.
  for (const PathMark& marker : (*joined)->markers()) {
    if (std::abs(marker.distance - here) <= 1e-9 * way.length()) here = marker.distance;
  }
  const Box<double>& range = course.layout.stretch.range;
  const double of_range = AheadOn(way, reverse ? range.max : range.min, turnout.on_path, reverse);
  const double from = way.closed() ? 0 : std::clamp(junction - of_range, 0.0, here);
  const bool eases_off = thrown.done() && timing_->ease() != v1::Ease::NONE;
  auto lead = Mount(*joined, thrown, from, eases_off ? std::optional(here) : std::nullopt);
  const auto time_here = [&] { return TimeAtPlace(*(*lead)->course(), here, share_of_wait); };
  if (lead && timing_->has_drive() &&
      std::abs((*lead)->course()->itinerary.At(time_here()).rate) * 1000 >
          thrown.speed() * (1 + 1e-6)) {
    // It could be faster here than it is. From a rest just so far back, it has its present speed.
    const double run_up = thrown.speed() * thrown.speed() / (2 * gain);
    lead = Mount(*joined, thrown, from, std::max(from, here - run_up));
  }
  if (!lead) return Forward(lead);
  Taken taken{{*lead, route, thrown.backing(), thrown.turned()}, time_here(), thrown};
  if (!route->way().closed()) return taken;

  const auto ring = Mount(route, thrown, 0, {});
  if (!ring) return Forward(ring);
  const double past_junction = laps_to_handover * route->way().length();
  Act& act = taken.act;
  act.ring = *ring;
  act.handover_ms = (*lead)->course()->TimeAt(junction + past_junction);
  act.ring_ms = (*ring)->course()->TimeAt(turnout.on_route + past_junction);
  act.ring_travelled =
      (*lead)->Read(act.handover_ms).travelled - (*ring)->Read(act.ring_ms).travelled;
  return taken;
}

}  // namespace curvecast
