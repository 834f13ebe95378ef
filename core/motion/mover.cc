#include "curvecast/core/motion/mover.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/internal/mover_plan.h"
#include "curvecast/core/motion/internal/reading.h"

namespace curvecast {
namespace {

double ShiftOf(const internal::MoverLayout& layout, double behind) {
  return layout.reverse ? behind : 0 - behind;
}

internal::UsedStretch Shifted(internal::UsedStretch stretch, double shift) {
  stretch.range = {stretch.range.min + shift, stretch.range.max + shift};
  if (auto& reach = stretch.travelled) reach = {reach->min + shift, reach->max + shift};
  return stretch;
}

}  // namespace

template <BuiltInPoint T>
Mover<T>::Mover(std::shared_ptr<const Path<T>> path, internal::Itinerary itinerary,
                const internal::MoverLayout& layout, const CarriageSpec& own)
    : path_(std::move(path)),
      shift_(ShiftOf(layout, own.behind)),
      side_offset_(own.side_offset),
      exit_speed_(own.exit_speed),
      layout_(layout),
      itinerary_(std::move(itinerary)),
      cornering_(*path_, Shifted(layout.stretch, shift_), side_offset_) {}

template <BuiltInPoint T>
Result<Mover<T>> Mover<T>::Assemble(std::shared_ptr<const Path<T>> path,
                                    internal::Itinerary itinerary,
                                    const internal::MoverLayout& layout, const CarriageSpec& own) {
  if (auto ok = internal::CheckCarriage(own, kDimensions<T>, path->point_count()); !ok)
    return Forward(ok);
  auto events = ScheduleMarkers(internal::RulerOf<T>(*path, layout.by_u), itinerary, own.markers,
                                ShiftOf(layout, own.behind));
  if (!events) return Forward(events);
  Mover mover(std::move(path), std::move(itinerary), layout, own);
  mover.events_ = std::move(*events);
  return mover;
}

template <BuiltInPoint T>
Result<std::optional<Mover<T>>> Mover<T>::Create(std::shared_ptr<const Path<T>> path,
                                                 const MoverSpec& spec, internal::DrivePlan& work,
                                                 internal::Stages& stages) {
  const internal::RulerOf<T> ruler(*path, spec.pace == Pace::kParameter);
  auto plan = PlanMover(ruler, spec, path->channels());
  if (!plan) return Forward(plan);
  if (spec.drive) {
    const std::optional<size_t> limit = path->FindChannel(spec.drive->limit);
    const auto survey = [&](double u) {
      const Spline<T>& spline = path->spline();
      return internal::Ground{spline.DistanceAt(u), Widen(spline.Direction(u)), path->Curvature(u),
                              limit ? path->Channel(*limit, u).value_or(HUGE_VAL) : HUGE_VAL};
    };
    PlanDrive(ruler, *spec.drive, survey, work, stages, *plan);
  }
  if (!stages.Once(2'000 + 1'000 * std::ssize(spec.stops))) return std::nullopt;
  return Assemble(path, internal::Itinerary(std::move(plan->timing)), plan->layout,
                  {0, spec.side_offset, spec.exit_speed, spec.markers});
}

template <BuiltInPoint T>
Result<Mover<T>> Mover<T>::Create(std::shared_ptr<const Path<T>> path, const MoverSpec& spec) {
  internal::DrivePlan work;
  internal::Stages all;
  auto mover = Create(std::move(path), spec, work, all);
  if (!mover) return Forward(mover);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): these stages never pause.
  return std::move(**mover);
}

template <BuiltInPoint T>
Result<Mover<T>> Mover<T>::Carriage(const CarriageSpec& spec) const {
  CarriageSpec own = spec;
  own.behind += ShiftOf(layout_, shift_);
  own.side_offset += side_offset_;
  return Assemble(path_, itinerary_, layout_, own);
}

template <BuiltInPoint T>
double Mover<T>::Travelled(double lap, double distance) const {
  const Box<double>& range = layout_.stretch.range;
  const double out = layout_.reverse ? range.max - distance : distance - range.min;
  const bool returning = IsReturning(itinerary_.pacing(), lap);
  const double passes = std::min(lap * layout_.length, 1e308);
  return (layout_.first_travelled + (layout_.reverse ? -shift_ : shift_)) +
         (passes + (returning ? layout_.length - out : out));
}

template <BuiltInPoint T>
void Mover<T>::StepAside(const internal::Whereabouts& here, const Vec3& up, T& position,
                         T& along) const {
  const auto [left, swing] = cornering_.SideAt(*path_, here, internal::LeftOf(along, up));
  position = position + left * side_offset_;
  along = along + swing * side_offset_;
}

template <BuiltInPoint T>
MoverSample<T> Mover<T>::At(double time_ms) const {
  const Spline<T>& spline = path_->spline();
  const internal::Progress progress = itinerary_.At(time_ms);
  MoverSample<T> sample;
  sample.lap = progress.lap;
  sample.done = progress.done;

  SplinePose<T> pose{};
  double speed = progress.rate * 1000;
  double unwrapped_distance = progress.coordinate;
  if (layout_.by_u) {
    const double u = spline.NormalizeU(progress.coordinate);
    pose = {u, spline.At(u), spline.Direction(u)};
    sample.distance = spline.DistanceAt(u);
    const double laps = std::round((progress.coordinate - u) / spline.segment_count());
    unwrapped_distance = sample.distance + (spline.closed() ? laps * spline.length() : 0);
    speed *= Length(spline.Tangent(u));
  }
  sample.travelled = Travelled(progress.lap, unwrapped_distance);
  if (!layout_.by_u || shift_ != 0) {
    unwrapped_distance += shift_;
    sample.distance = spline.NormalizeDistance(unwrapped_distance);
    pose = spline.PoseAtDistance(sample.distance);
    // A carriage that is held at the end of an open path stands still.
    if (!spline.closed() && sample.distance != unwrapped_distance) {
      unwrapped_distance = sample.distance;
      speed = 0;
    }
  }
  sample.u = pose.u;
  sample.position = pose.position;

  internal::Whereabouts here = {pose.u, sample.distance, unwrapped_distance};
  const auto on_joint = [&] { return pose.u == std::floor(pose.u); };
  if (const auto inner = cornering_.OnInnerLeg(here)) {
    if (inner->u != pose.u) pose.direction = spline.Direction(inner->u);
    // It has that leg's pace too, unless it is within a segment that stands still.
    if (layout_.by_u && shift_ == 0 && (speed != 0 || on_joint())) {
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

  Vec3 up{};
  if constexpr (kDimensions<T> == 3) up = internal::Parts::UpAt(*path_, here.u, pose.direction);
  T along = pose.direction;
  if (side_offset_ != 0) StepAside(here, up, sample.position, along);
  // Adding zero turns each -0 into 0.
  sample.velocity = along * speed + T{};
  sample.direction = progress.descending ? T{} - pose.direction : pose.direction;
  if (progress.done) sample.push = sample.direction * exit_speed_ + T{};
  if constexpr (kDimensions<T> == 2) sample.heading = HeadingOf(sample.direction);
  if constexpr (kDimensions<T> == 3) {
    sample.up = up;
    sample.orientation = Facing(sample.direction, sample.up);
  }
  return sample;
}

template class Mover<double>;
template class Mover<Vec2>;
template class Mover<Vec3>;
template class Mover<Vec4>;

}  // namespace curvecast
