#include "curvecast/core/motion/mover.h"

#include <algorithm>
#include <cmath>

namespace curvecast {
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

Result<> CheckSpec(const MoverSpec& spec, int dimensions, size_t point_count) {
  const int timings = static_cast<int>(spec.speed.has_value()) +
                      static_cast<int>(spec.duration_ms.has_value()) +
                      static_cast<int>(spec.progress != nullptr);
  if (timings != 1)
    return InvalidArgument("mover: must have one of speed, duration_ms and progress, got {}",
                           timings);
  for (const Result<>& ok : {CheckRange("start_ms", spec.start_ms, -kLargest),
                             CheckRange("speed", spec.speed.value_or(1), 1 / kLargest),
                             CheckRange("duration_ms", spec.duration_ms.value_or(1), 1 / kLargest),
                             CheckRange("from_distance", spec.from_distance, -kLargest),
                             CheckRange("to_distance", spec.to_distance.value_or(0), -kLargest),
                             CheckRange("side_offset", spec.side_offset, -kLargest),
                             CheckRange("exit_speed", spec.exit_speed, 0)}) {
    if (!ok) return ok;
  }
  if (spec.progress && (spec.ease || !spec.stops.empty())) {
    return InvalidArgument("{}: cannot go with progress, whose keys do that job",
                           spec.ease ? "ease" : "stops");
  }
  if (spec.wrap == Wrap::kClamp && spec.repeat > 1) {
    return InvalidArgument("repeat: {} passes need wrap LOOP or PING_PONG", spec.repeat);
  }
  if (spec.side_offset != 0 && dimensions != 2 && dimensions != 3) {
    return InvalidArgument("side_offset: a {}D spline has no sides", dimensions);
  }
  for (size_t i = 0; i < spec.stops.size(); ++i) {
    if (spec.stops[i].point >= point_count) {
      return InvalidArgument("stops[{}].point: the spline has {} points, got {}", i, point_count,
                             spec.stops[i].point);
    }
    if (auto ok = CheckRange(fmt::format("stops[{}].wait_ms", i), spec.stops[i].wait_ms, 0); !ok)
      return ok;
  }
  for (size_t i = 0; i < spec.markers.size(); ++i) {
    const PathPlace& place = spec.markers[i];
    if (place.point.value_or(0) >= point_count || !(place.distance >= 0)) {
      return InvalidArgument("markers[{}]: is not on the spline", i);
    }
  }
  return {};
}

// A path seen along the coordinate that a mover's pace is even in.
template <BuiltInPoint T>
class Ruler {
 public:
  Ruler(const Path<T>& path, Pace pace) : path_(path), by_u_(pace == Pace::kParameter) {}

  // The coordinate of the end. On a closed path, coordinates run on into further laps.
  [[nodiscard]] double lap() const { return by_u_ ? spline().segment_count() : spline().length(); }

  [[nodiscard]] double Of(const PathPlace& place) const {
    if (place.point) {
      const double u = path_.UOfPoint(*place.point);
      return by_u_ ? u : spline().DistanceAt(u);
    }
    if (place.distance >= spline().length()) return place.distance > 0 ? lap() : 0;
    return by_u_ ? spline().UAt(place.distance) : place.distance;
  }

  // The distance at a coordinate, counting whole laps.
  [[nodiscard]] double DistanceOf(double coordinate) const {
    if (!by_u_) return coordinate;
    const double u = spline().NormalizeU(coordinate);
    return spline().DistanceAt(u) + DistanceOfLaps(coordinate, u);
  }
  // The length of the laps that lie between a coordinate by `u` and the `u` that it wraps to.
  [[nodiscard]] double DistanceOfLaps(double coordinate, double u) const {
    return spline().closed() ? std::round((coordinate - u) / lap()) * spline().length() : 0;
  }

  // Calls `visit` with each coordinate from `least` to `greatest` that is the place `coordinate`.
  template <typename Visit>
  void ForEachLap(double coordinate, double least, double greatest, Visit visit) const {
    const bool laps = spline().closed() && lap() > 0;
    const int first = laps ? static_cast<int>(std::floor(least / lap())) - 1 : 0;
    const int last = laps ? static_cast<int>(std::floor(greatest / lap())) : 0;
    for (int n = first; n <= last; ++n) {
      const double there = coordinate + n * lap();
      if (there >= least && there <= greatest) visit(there);
    }
  }

 private:
  [[nodiscard]] const Spline<T>& spline() const { return path_.spline(); }

  const Path<T>& path_;
  bool by_u_;
};

// The range in the spline's own direction.
struct Range {
  double from;
  double to;
  double length;
};

template <BuiltInPoint T>
Result<Range> RangeOf(const Spline<T>& spline, const Ruler<T>& ruler, const MoverSpec& spec) {
  const double from = spline.NormalizeDistance(spec.from_distance);
  const double begin = ruler.Of({.distance = from});
  if (!spec.to_distance) {
    if (spline.closed()) return Range{begin, begin + ruler.lap(), spline.length()};
    return Range{begin, ruler.lap(), spline.length() - from};
  }
  const double to = spline.NormalizeDistance(*spec.to_distance);
  const double end = ruler.Of({.distance = to});
  // A whole lap given as from + length may wrap to just either side of where it began.
  const bool goes_round = std::abs(*spec.to_distance - spec.from_distance) > spline.length() / 2;
  if (spline.closed() && goes_round && std::abs(to - from) <= spline.length() * 1e-9) {
    return Range{begin, begin + ruler.lap(), spline.length()};
  }
  if (spline.closed() && to < from)
    return Range{begin, end + ruler.lap(), to + spline.length() - from};
  if (!spline.closed() && *spec.to_distance < spec.from_distance) {
    return InvalidArgument(
        "to_distance: must not be less than from_distance, {}, got {}; to go backwards, set "
        "reverse",
        spec.from_distance, *spec.to_distance);
  }
  return Range{begin, end, to - from};
}

template <BuiltInPoint T>
internal::ItinerarySpec Timing(const Ruler<T>& ruler, const Range& range, const MoverSpec& spec) {
  internal::ItinerarySpec timing{
      .start_ms = spec.start_ms,
      .from = spec.reverse ? range.to : range.from,
      .to = spec.reverse ? range.from : range.to,
      .travel_ms = spec.speed ? range.length * 1000 / *spec.speed : spec.duration_ms.value_or(0),
      .ease = spec.ease,
      .progress = spec.progress,
      .wrap = spec.wrap,
      .repeat = spec.repeat};
  for (const Stop& stop : spec.stops) {
    const size_t before = timing.halts.size();
    ruler.ForEachLap(ruler.Of({stop.point}), range.from, range.to, [&](double there) {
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

template <BuiltInPoint T>
internal::UsedStretch UsedStretchOf(const Spline<T>& spline, const Ruler<T>& ruler,
                                    const internal::Itinerary& itinerary, const MoverSpec& spec,
                                    double length) {
  const auto distances_at = [&](double a, double b) {
    return Box<double>{ruler.DistanceOf(std::min(a, b)), ruler.DistanceOf(std::max(a, b))};
  };
  const double from = itinerary.from();
  const double span = itinerary.to() - from;
  internal::UsedStretch stretch;
  stretch.range = distances_at(from, itinerary.to());
  if (spec.progress) {
    const Box<double> shares = spec.progress->Bounds();
    stretch.travelled = distances_at(from + span * shares.min, from + span * shares.max);
  }
  stretch.circles =
      spline.closed() && length == spline.length() && spec.wrap == Wrap::kLoop && spec.repeat != 1;
  return stretch;
}

}  // namespace

template <BuiltInPoint T>
Mover<T>::Mover(std::shared_ptr<const Path<T>> path, internal::Itinerary itinerary,
                const MoverSpec& spec, double length)
    : path_(std::move(path)),
      pace_(spec.pace),
      side_offset_(spec.side_offset),
      exit_speed_(spec.exit_speed),
      length_(length),
      itinerary_(std::move(itinerary)),
      cornering_(*path_,
                 UsedStretchOf(path_->spline(), Ruler<T>(*path_, pace_), itinerary_, spec, length),
                 side_offset_) {}

template <BuiltInPoint T>
Result<Mover<T>> Mover<T>::Create(std::shared_ptr<const Path<T>> path, const MoverSpec& spec) {
  if (auto ok = CheckSpec(spec, kDimensions<T>, path->point_count()); !ok) return Forward(ok);
  const Ruler<T> ruler(*path, spec.pace);
  const auto range = RangeOf(path->spline(), ruler, spec);
  if (!range) return Forward(range);
  internal::ItinerarySpec timing = Timing(ruler, *range, spec);
  if (!path->spline().closed()) {
    timing.least = 0;
    timing.greatest = ruler.lap();
  }
  internal::Itinerary itinerary(std::move(timing));

  const auto [least, greatest] = itinerary.Reach();
  if (!(path->spline().length() < kLargest)) {
    return InvalidArgument("spline: must be shorter than {:g}, got {}", kLargest,
                           path->spline().length());
  }
  if (!(std::max(-least, greatest) <= kMostLapsOfReach * ruler.lap())) {
    return InvalidArgument("progress: must stay within {} laps of the spline", kMostLapsOfReach);
  }
  std::vector<internal::Itinerary::Sight> sights;
  for (int marker = 0; marker < static_cast<int>(spec.markers.size()); ++marker) {
    ruler.ForEachLap(ruler.Of(spec.markers[marker]), least, greatest, [&](double there) {
      sights.push_back({marker, there});
    });
  }
  Mover mover(std::move(path), std::move(itinerary), spec, range->length);
  auto events = mover.itinerary_.Schedule(sights);
  if (!events) return Forward(events);
  mover.events_ = std::move(*events);
  return mover;
}

template <BuiltInPoint T>
MoverSample<T> Mover<T>::At(double time_ms) const {
  const Spline<T>& spline = path_->spline();
  const internal::Progress progress = itinerary_.At(time_ms);
  MoverSample<T> sample;
  sample.lap = progress.lap;
  sample.done = progress.done;

  SplinePose<T> pose;
  double speed = progress.rate * 1000;
  double unwrapped_distance = progress.coordinate;
  if (pace_ == Pace::kEven) {
    sample.distance = spline.NormalizeDistance(progress.coordinate);
    pose = spline.PoseAtDistance(sample.distance);
  } else {
    const double u = spline.NormalizeU(progress.coordinate);
    pose = {u, spline.At(u), spline.Direction(u)};
    sample.distance = spline.DistanceAt(u);
    unwrapped_distance =
        sample.distance + Ruler<T>(*path_, pace_).DistanceOfLaps(progress.coordinate, u);
    speed *= Length(spline.Tangent(u));
  }
  sample.u = pose.u;
  sample.position = pose.position;

  internal::Whereabouts here = {pose.u, sample.distance, unwrapped_distance};
  const auto on_joint = [&] { return pose.u == std::floor(pose.u); };
  if (const auto inner = cornering_.OnInnerLeg(here)) {
    if (inner->u != pose.u) pose.direction = spline.Direction(inner->u);
    // It has that leg's pace too, unless it is within a segment that stands still.
    if (pace_ == Pace::kParameter && (speed != 0 || on_joint())) {
      speed = progress.rate * 1000 * Length(spline.Tangent(inner->u));
    }
    here = *inner;
  } else if (progress.done && on_joint()) {
    // Where it has come to rest on any other joint, it keeps the direction that it arrived with.
    const double end = spline.segment_count();
    if (progress.descending && spline.closed() && pose.u == end) here.u = here.distance = 0;
    if (!progress.descending && spline.closed() && pose.u == 0) {
      here.u = end;
      here.distance = spline.length();
    }
    if (!progress.descending && pose.u > 0 && pose.u < end) here.u = std::nextafter(pose.u, 0.0);
    pose.direction = spline.Direction(here.u);
  }

  T along = pose.direction;
  if (side_offset_ != 0) {
    const auto [left, swing] = cornering_.SideAt(*path_, here);
    sample.position = sample.position + left * side_offset_;
    along = along + swing * side_offset_;
  }
  // Adding zero turns each -0 into 0.
  sample.velocity = along * speed + T{};
  sample.direction = progress.descending ? T{} - pose.direction : pose.direction;
  if (progress.done) sample.push = sample.direction * exit_speed_ + T{};
  if constexpr (kDimensions<T> == 2) sample.heading = HeadingOf(sample.direction);
  if constexpr (kDimensions<T> == 3) {
    sample.up = path_->Up(here.u);
    sample.orientation = Facing(sample.direction, sample.up);
  }
  return sample;
}

template class Mover<double>;
template class Mover<Vec2>;
template class Mover<Vec3>;
template class Mover<Vec4>;

}  // namespace curvecast
