#include "curvecast/core/motion/internal/mover_plan.h"

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/motion/internal/path_range.h"

namespace curvecast::internal {
namespace {

// Far beyond any real use, and small enough that no sum or product of two such numbers overflows.
constexpr double kLargest = 1e100;

// An overshoot that goes round a closed path more often than this would have endless events.
constexpr double kMostLapsOfReach = 100;

Result<> CheckRange(std::string_view field, double value, double least) {
  if (value >= least && value <= kLargest) return {};
  if (least > 0)
    return InvalidArgument("{}: must be from {:g} to {:g}, got {}", field, least, kLargest, value);
  return InvalidArgument("{}: must be finite{}, got {}", field, least == 0 ? " and 0 or more" : "",
                         value);
}

Result<> CheckDrive(const Drive& drive, std::span<const ChannelInfo> channels) {
  // Their squares and products then stay far inside a double's range.
  constexpr double kLeast = 1e-30;
  constexpr double kMost = 1e30;
  for (const auto& [field, value] :
       {std::pair("top_speed", drive.top_speed), std::pair("acceleration", drive.acceleration),
        std::pair("braking", drive.braking.value_or(1)),
        std::pair("cornering", drive.cornering.value_or(1))}) {
    if (value >= kLeast && value <= kMost) continue;
    return InvalidArgument("drive.{}: must be positive, from {:g} to {:g}, got {}", field, kLeast,
                           kMost, value);
  }
  if (drive.limit.empty()) return {};
  const auto limit = std::ranges::find(channels, drive.limit, &ChannelInfo::name);
  if (limit == channels.end())
    return InvalidArgument("drive.limit: the spline has no channel \"{}\"", drive.limit);
  if (limit->values.min >= kLeast) return {};
  return InvalidArgument("drive.limit: the channel \"{}\" must be positive everywhere, got {}",
                         drive.limit, limit->values.min);
}

Result<> CheckSpec(const MoverSpec& spec, size_t point_count,
                   std::span<const ChannelInfo> channels) {
  const int timings =
      static_cast<int>(spec.speed.has_value()) + static_cast<int>(spec.duration_ms.has_value()) +
      static_cast<int>(spec.progress != nullptr) + static_cast<int>(spec.drive.has_value());
  if (timings != 1)
    return InvalidArgument("mover: must have one of speed, duration_ms, progress and drive, got {}",
                           timings);
  for (const Result<>& ok : {CheckRange("start_ms", spec.start_ms, -kLargest),
                             CheckRange("speed", spec.speed.value_or(1), 1 / kLargest),
                             CheckRange("duration_ms", spec.duration_ms.value_or(1), 1 / kLargest),
                             CheckRange("from_distance", spec.from_distance, -kLargest),
                             CheckRange("to_distance", spec.to_distance.value_or(0), -kLargest)}) {
    if (!ok) return ok;
  }
  if (spec.progress && (spec.ease || !spec.stops.empty())) {
    return InvalidArgument("{}: cannot go with progress, whose keys do that job",
                           spec.ease ? "ease" : "stops");
  }
  if (spec.wrap == Wrap::kClamp && spec.repeat > 1) {
    return InvalidArgument("repeat: {} passes need wrap LOOP or PING_PONG", spec.repeat);
  }
  if (spec.drive && (spec.ease || spec.pace != Pace::kEven)) {
    return InvalidArgument("{}: cannot go with drive, whose limits do that job",
                           spec.ease ? "ease" : "pace");
  }
  for (size_t i = 0; i < spec.stops.size(); ++i) {
    if (auto ok = CheckStop(i, spec.stops[i], point_count); !ok) return ok;
  }
  return spec.drive ? CheckDrive(*spec.drive, channels) : Result<>();
}

ItinerarySpec Timing(const Ruler& ruler, const PathRange& range, const MoverSpec& spec) {
  const double from = ruler.Of({.distance = range.from});
  const bool to_end = !spec.to_distance && !ruler.closed;
  const double to = to_end
                        ? ruler.lap()
                        : ruler.Of({.distance = range.to}) + (range.crosses_seam ? ruler.lap() : 0);
  ItinerarySpec timing{
      .start_ms = spec.start_ms,
      .from = spec.reverse ? to : from,
      .to = spec.reverse ? from : to,
      .travel_ms = spec.speed ? range.length * 1000 / *spec.speed : spec.duration_ms.value_or(0),
      .ease = spec.ease,
      .progress = spec.progress,
      .wrap = spec.wrap,
      .repeat = spec.repeat,
      .least = ruler.closed ? -HUGE_VAL : 0,
      .greatest = ruler.closed ? HUGE_VAL : ruler.lap()};
  for (const Stop& stop : spec.stops) {
    const size_t before = timing.halts.size();
    const PathPlace place =
        stop.distance ? PathPlace{.distance = Normalize(*stop.distance, ruler.length, ruler.closed)}
                      : PathPlace{stop.point};
    ruler.ForEachLap(ruler.Of(place), from, to, [&](double there) {
      timing.halts.push_back({there, stop.wait_ms});
    });
    // A stop on the seam of a full lap is at both its ends. Unless it turns there, it waits once.
    if (timing.halts.size() - before == 2 && spec.wrap != Wrap::kPingPong) {
      timing.halts.pop_back();
      timing.halts.back().coordinate = timing.from;
    }
  }
  return timing;
}

UsedStretch UsedStretchOf(const Ruler& ruler, const ItinerarySpec& timing, double length) {
  const auto distances_at = [&](double a, double b) {
    return Box<double>{ruler.DistanceOf(std::min(a, b)), ruler.DistanceOf(std::max(a, b))};
  };
  const double span = timing.to - timing.from;
  UsedStretch stretch;
  stretch.range = distances_at(timing.from, timing.to);
  if (timing.progress) {
    const Box<double> shares = timing.progress->Bounds();
    stretch.travelled =
        distances_at(timing.from + span * shares.min, timing.from + span * shares.max);
  }
  stretch.circles =
      ruler.closed && length == ruler.length && timing.wrap == Wrap::kLoop && timing.repeat != 1;
  return stretch;
}

}  // namespace

Result<> CheckStop(size_t index, const Stop& stop, size_t point_count) {
  if (stop.point >= point_count) {
    return InvalidArgument("stops[{}].point: the spline has {} points, got {}", index, point_count,
                           stop.point);
  }
  if (const double distance = stop.distance.value_or(0); !std::isfinite(distance))
    return InvalidArgument("stops[{}].distance: must be finite, got {}", index, distance);
  const auto ok = CheckRange("wait_ms", stop.wait_ms, 0);
  return ok ? ok : InvalidArgument("stops[{}].{}", index, ok.error().message);
}

Result<MoverPlan> PlanMover(const Ruler& ruler, const MoverSpec& spec,
                            std::span<const ChannelInfo> channels) {
  if (auto ok = CheckSpec(spec, ruler.point_count, channels); !ok) return Forward(ok);
  const auto range = RangeOn(ruler.length, ruler.closed, spec.from_distance, spec.to_distance);
  if (!range) return Forward(range);
  if (!(ruler.length < kLargest))
    return InvalidArgument("spline: must be shorter than {:g}, got {}", kLargest, ruler.length);
  MoverPlan plan{Timing(ruler, *range, spec)};
  const double from = ruler.closed ? spec.from_distance : range->from;
  plan.layout = {ruler.by_u, spec.reverse, range->length,
                 UsedStretchOf(ruler, plan.timing, range->length),
                 spec.reverse ? (ruler.length - range->length) - from : from};
  return plan;
}

void PlanDrive(const Ruler& ruler, const Drive& drive, SpeedCapFinder::Survey survey,
               DrivePlan& work, Stages& stages, MoverPlan& plan) {
  ItinerarySpec& timing = plan.timing;
  const auto [from, to] = plan.layout.stretch.range;
  const bool circles =
      ruler.closed && plan.layout.length == ruler.length && timing.wrap == Wrap::kLoop;
  const double to_u =
      to > ruler.length ? ruler.segment_count + ruler.UAt(std::min(to - ruler.length, ruler.length))
                        : ruler.UAt(to);
  DriveRange range{.from = from,
                   .to = to,
                   .from_u = ruler.UAt(from),
                   .to_u = to_u,
                   .segment_count = ruler.segment_count,
                   .length = ruler.length,
                   .circles = circles,
                   .top_speed = drive.top_speed,
                   .cornering = drive.cornering,
                   .has_limit = !drive.limit.empty()};
  for (const ItinerarySpec::Halt& halt : timing.halts) range.rests.push_back(halt.coordinate);
  Sort(range.rests.begin(), range.rests.end());
  work.caps.Find(range, survey, stages);
  if (stages.paused()) return;

  DriveSolver::Terms terms = {drive.acceleration, drive.braking.value_or(drive.acceleration),
                              plan.layout.reverse, circles};
  work.out.Solve(work.caps.caps(), terms, stages);
  terms.reverse = !terms.reverse;
  if (timing.wrap == Wrap::kPingPong && terms.acceleration != terms.braking)
    work.back.Solve(work.caps.caps(), terms, stages);
  timing.drive = work.out.table();
  timing.drive_back = work.back.table();
}

Result<> CheckCarriage(const CarriageSpec& spec, int dimensions, size_t point_count) {
  for (const Result<>& ok : {CheckRange("follows.behind", spec.behind, -kLargest),
                             CheckRange("side_offset", spec.side_offset, -kLargest),
                             CheckRange("exit_speed", spec.exit_speed, 0)}) {
    if (!ok) return ok;
  }
  if (spec.side_offset != 0 && dimensions != 2 && dimensions != 3) {
    return InvalidArgument("side_offset: a {}D spline has no sides", dimensions);
  }
  for (size_t i = 0; i < spec.markers.size(); ++i) {
    const PathPlace& place = spec.markers[i];
    if (place.point.value_or(0) >= point_count || !(place.distance >= 0)) {
      return InvalidArgument("markers[{}]: is not on the spline", i);
    }
  }
  return {};
}

Result<EventSchedule> ScheduleMarkers(const Ruler& ruler, const Itinerary& itinerary,
                                      std::span<const PathPlace> markers, double shift) {
  const auto [least, greatest] = itinerary.Reach();
  if (!(std::max(-least, greatest) <= kMostLapsOfReach * ruler.lap())) {
    return InvalidArgument("progress: must stay within {} laps of the spline", kMostLapsOfReach);
  }
  std::vector<Itinerary::Sight> sights;
  for (int marker = 0; marker < static_cast<int>(markers.size()); ++marker) {
    double coordinate = ruler.Of(markers[marker]);
    if (shift != 0) {
      // Where the leader is as this one passes it.
      const double leader = ruler.DistanceOf(coordinate) - shift;
      if (!ruler.closed && (leader < 0 || leader > ruler.length)) continue;
      coordinate = ruler.Of({.distance = Normalize(leader, ruler.length, ruler.closed)});
    }
    ruler.ForEachLap(coordinate, least, greatest, [&](double there) {
      sights.push_back({marker, there});
    });
  }
  return itinerary.Schedule(sights);
}

}  // namespace curvecast::internal
