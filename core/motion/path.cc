#include "curvecast/core/motion/path.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/internal/joining.h"
#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/motion/internal/segment_motion.h"

namespace curvecast {
namespace {

using PointValues = std::vector<std::optional<double>>;

Result<> CheckValues(const char* field, const PointValues& values, size_t point_count, double least,
                     double most, const char* rule) {
  if (values.size() > point_count) {
    return InvalidArgument("{}: must have at most one entry for each of the {} points, got {}",
                           field, point_count, values.size());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values[i].value_or(0);
    if (value >= least && value <= most) continue;
    return InvalidArgument("points[{}].{}: must be {}, got {}", i, field, rule, value);
  }
  return {};
}

Result<> CheckDetails(const PathDetails& details, size_t point_count) {
  const auto check_width = [&](const char* field, const PointValues& widths) {
    return CheckValues(field, widths, point_count, 0, std::numeric_limits<double>::max(),
                       "finite and 0 or more");
  };
  if (auto ok = check_width("width_left", details.width_left); !ok) return ok;
  if (auto ok = check_width("width_right", details.width_right); !ok) return ok;
  for (const ChannelSpec& channel : details.channels) {
    const std::string field = "channels." + channel.name;
    auto ok = CheckValues(field.c_str(), channel.values, point_count, -1e300, 1e300, "finite");
    if (!ok) return ok;
    if (std::ranges::count(details.channels, channel.name, &ChannelSpec::name) > 1)
      return InvalidArgument("{}: is given twice", field);
    if (std::ranges::all_of(channel.values, std::logical_not()))
      return InvalidArgument("{}: no point gives it", field);
  }
  // Much beyond this, a double no longer tells one angle from the next.
  return CheckValues("roll", details.roll, point_count, -1e9, 1e9, "from -1e9 to 1e9 radians");
}

// In order of name.
std::vector<ChannelInfo> InfoOn(std::span<const ChannelSpec> channels) {
  std::vector<ChannelInfo> infos;
  for (const ChannelSpec& channel : channels) {
    Box<double> values = {HUGE_VAL, -HUGE_VAL};
    for (const std::optional<double>& value : channel.values) {
      if (value) values = {std::min(values.min, *value), std::max(values.max, *value)};
    }
    internal::AddChannel({channel.name, values}, infos);
  }
  return infos;
}

}  // namespace

template <BuiltInPoint T>
Result<Path<T>> Path<T>::Create(const SplineSpec<T>& spec, const PathDetails& details) {
  Path path;
  internal::Stages all;
  if (auto built = path.Build(spec, details, all); !built) return Forward(built);
  return path;
}

template <BuiltInPoint T>
Path<T>::Path() : spline_(internal::Parts::Unbuilt<Spline<T>>()) {}

template <BuiltInPoint T>
Result<> Path<T>::Build(const SplineSpec<T>& spec, const PathDetails& details,
                        internal::Stages& stages, const Path* before) {
  kind_ = spec.kind;
  point_count_ = spec.points.size();
  if (stages.Once(5 * static_cast<int64_t>(point_count_ * (1 + details.channels.size())))) {
    if (auto valid = CheckDetails(details, point_count_); !valid) return valid;
    channels_ = InfoOn(details.channels);
    channel_profiles_.resize(channels_.size());
  }
  if (stages.paused()) return {};
  const Spline<T>* const spline_before = before != nullptr ? &before->spline_ : nullptr;
  if (auto built = internal::Parts::Build(spline_, spec, stages, spline_before); !built)
    return built;
  if (stages.paused()) return {};

  points_per_segment_ = internal::SplineLayout::Of(kind_, spec.closed, point_count_)->stride;
  using Quantity = internal::Profile::Quantity;
  BuildProfile(details.roll, Quantity::kAngle, roll_, stages);
  BuildProfile(details.width_left, Quantity::kNumber, width_left_, stages);
  BuildProfile(details.width_right, Quantity::kNumber, width_right_, stages);
  has_roll_ = !roll_.empty();
  has_widths_ = !width_left_.empty() || !width_right_.empty();
  for (const ChannelSpec& channel : details.channels) {
    BuildProfile(channel.values, channel.stepped ? Quantity::kSteps : Quantity::kNumber,
                 channel_profiles_[FindChannel(channel.name).value_or(0)], stages);
  }
  if constexpr (kDimensions<T> == 3) {
    upright_.Build(spline_, stages);
    if (details.framing == Framing::kUpright) {
      inversions_.Build(
          spline_, {spline_before, before != nullptr ? &before->inversions_.survey() : nullptr},
          stages);
    }
    if (details.framing == Framing::kMinimalTwist) {
      if (stages.Once())
        minimal_twist_.emplace(spline_, upright_.Up(spline_, 0, spline_.Direction(0)));
      if (minimal_twist_) minimal_twist_->Build(spline_, stages);
    }
  }
  return {};
}

template <BuiltInPoint T>
void Path<T>::BuildProfile(const PointValues& values, internal::Profile::Quantity quantity,
                           internal::Profile& profile, internal::Stages& stages) const {
  if (values.empty()) return;
  if (stages.Once(2 * static_cast<int64_t>(values.size()))) {
    profile.Begin(
        {static_cast<double>(spline_.segment_count()), spline_.length(), spline_.closed()},
        values.size() - std::count(values.begin(), values.end(), std::nullopt));
  }
  for (const size_t i : stages.Loop(values.size(), 250)) {
    const std::optional<double>& value = values[i];
    if (!value) continue;
    const double u = UOfPoint(i);
    profile.Add({u, spline_.DistanceAt(u), *value});
  }
  profile.Finish(quantity, stages);
}

template <BuiltInPoint T>
size_t Path<T>::HeapBytes() const {
  size_t channel_bytes = 0;
  for (const internal::Profile& profile : channel_profiles_) channel_bytes += profile.HeapBytes();
  return channel_bytes + spline_.HeapBytes() + roll_.HeapBytes() + width_left_.HeapBytes() +
         width_right_.HeapBytes() + upright_.HeapBytes() + inversions_.HeapBytes() +
         (minimal_twist_ ? minimal_twist_->HeapBytes() : 0);
}

template <BuiltInPoint T>
double Path<T>::UOfPoint(size_t i) const {
  assert(i < point_count_);
  if (const auto* route = internal::Parts::Route(spline_))
    return spline_.UAt(route->legs.leg_starts()[i]);
  const auto index = static_cast<double>(i);
  if (kind_ == SplineKind::kBSpline) return spline_.NormalizeU(index - 1);
  if (kind_ == SplineKind::kCatmullRom || kind_ == SplineKind::kHermite) return index;
  // The weight of point k of a Bézier curve of degree n peaks at k / n.
  return index / points_per_segment_;
}

template <BuiltInPoint T>
double Path<T>::ValueAt(const internal::Profile& profile, double u) const {
  return profile.empty() ? 0 : profile.At(spline_.NormalizeU(u), spline_.DistanceAt(u));
}

template <BuiltInPoint T>
Vec3 Path<T>::UpFacing([[maybe_unused]] const T& direction, [[maybe_unused]] double u) const {
  if constexpr (kDimensions<T> == 3) {
    if (!stretches_.empty()) {
      const Under under = UnderRoute(u);
      return under.path.UpFacing(under.reverse ? T{} - direction : direction, under.u);
    }
    const Vec3 up = minimal_twist_
                        ? minimal_twist_->Up(spline_, u, direction)
                        : inversions_.Up(spline_, u, direction, upright_.Up(spline_, u, direction));
    return has_roll() ? internal::Rolled(up, direction, Roll(u)) : up;
  }
  return kDimensions<T> == 2 ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
}

template <BuiltInPoint T>
Vec3 Path<T>::Up(double u) const {
  return UpFacing(spline_.Direction(u), u);
}

template <BuiltInPoint T>
Vec3 Path<T>::UpAt(double u, const T& direction) const {
  // A joint belongs to the outgoing side.
  return u == static_cast<int>(u) ? Up(u) : UpFacing(direction, u);
}

template <BuiltInPoint T>
T Path<T>::Left(double u) const {
  const T direction = spline_.Direction(u);
  return internal::LeftOf(direction, UpFacing(direction, u));
}

template <BuiltInPoint T>
std::optional<T> Path<T>::LevelSwing([[maybe_unused]] double u,
                                     [[maybe_unused]] const T& left) const {
  if constexpr (kDimensions<T> == 2 || kDimensions<T> == 3) {
    const bool banks =
        kDimensions<T> == 3 && (has_roll_ || minimal_twist_ || inversions_.TurnsAt(u));
    if (banks || !stretches_.empty()) return std::nullopt;
    const internal::Place place = internal::Parts::Arc(spline_).PlaceAtU(u);
    auto [velocity, acceleration] =
        internal::MotionAt(internal::Parts::Chain(spline_).VelocityOf(place.segment), place.t);
    // In the segment's lengths, so that huge and tiny splines stay in range.
    const double length = spline_.SegmentLength(place.segment);
    if (!(length > 1e-100)) return std::nullopt;
    velocity = velocity * (1 / length);
    acceleration = acceleration * (1 / length);
    // The ground is spanned by X and the last axis.
    constexpr int kAcross = kDimensions<T> - 1;
    const double level_square = velocity[0] * velocity[0] + velocity[kAcross] * velocity[kAcross];
    // Near a stop or the vertical, the heading is all but undefined.
    if (!(level_square > 1e-6)) return std::nullopt;
    const double turn =
        (velocity[0] * acceleration[kAcross] - velocity[kAcross] * acceleration[0]) /
        (level_square * Length(velocity) * length);
    T swing{};
    swing[0] = -left[kAcross] * turn;
    swing[kAcross] = left[0] * turn;
    return swing;
  }
  return std::nullopt;
}

template <BuiltInPoint T>
Quaternion Path<T>::Orientation(double u) const {
  [[maybe_unused]] const T direction = spline_.Direction(u);
  if constexpr (kDimensions<T> == 2) {
    return Facing({direction[0], direction[1], 0}, UpFacing(direction, u));
  }
  if constexpr (kDimensions<T> == 3) return Facing(direction, UpFacing(direction, u));
  return kNoRotation;
}

template <BuiltInPoint T>
double Path<T>::Curvature(double u) const {
  const auto* route = internal::Parts::Route(spline_);
  if (route == nullptr) return CurvatureAt(internal::Parts::Arc(spline_).PlaceAtU(u));
  const auto [stretch, place] = route->legs.SpotOf(route->legs.PlaceAtU(u));
  const double curvature = stretches_[stretch]->CurvatureAt(place);
  return kDimensions<T> == 2 && route->legs.stretches()[stretch].reverse ? 0 - curvature
                                                                         : curvature;
}

template <BuiltInPoint T>
double Path<T>::CurvatureAt(internal::Place place) const {
  // Slower than this, the rounding of the acceleration would pass for a bend.
  constexpr double kStopped = 1e-6;
  const auto motion =
      internal::MotionAt(internal::Parts::Chain(spline_).VelocityOf(place.segment), place.t);
  const double speed = internal::Magnitude(motion.velocity);
  if (speed <= kStopped * spline_.SegmentLength(place.segment)) return 0;

  // Dividing by the speed before any product keeps huge and tiny splines in range.
  const T direction = motion.velocity / speed;
  const T change = motion.acceleration / speed;
  double turn_rate = 0;
  if constexpr (kDimensions<T> == 2) {
    turn_rate = direction[0] * change[1] - direction[1] * change[0];
  } else {
    turn_rate = Length(change - direction * Dot(change, direction));
  }
  // Adding zero turns -0 into 0.
  return std::clamp(turn_rate / speed, -kMaxCurvature, kMaxCurvature) + 0.0;
}

template <BuiltInPoint T>
typename Path<T>::Under Path<T>::UnderRoute(double u) const {
  const internal::LegTable& legs = internal::Parts::Route(spline_)->legs;
  const auto [stretch, place] = legs.SpotOf(legs.PlaceAtU(u));
  const Path& path = *stretches_[stretch];
  // The joint at a segment's end belongs to the next one, which the leg may not have.
  const bool is_last = place.segment + 1 == path.spline_.segment_count();
  const double most = is_last ? HUGE_VAL : std::nextafter(place.segment + 1.0, 0.0);
  return {path, std::min(place.u(), most), legs.stretches()[stretch].reverse};
}

template <BuiltInPoint T>
double Path<T>::Roll(double u) const {
  if (stretches_.empty()) return ValueAt(roll_, u);
  const Under under = UnderRoute(u);
  return under.reverse ? 0 - under.path.Roll(under.u) : under.path.Roll(under.u);
}

template <BuiltInPoint T>
double Path<T>::Width(double u, bool left) const {
  if (stretches_.empty()) return ValueAt(left ? width_left_ : width_right_, u);
  const Under under = UnderRoute(u);
  return under.path.Width(under.u, left != under.reverse);
}

template <BuiltInPoint T>
std::optional<size_t> Path<T>::FindChannel(std::string_view name) const {
  const auto found = std::ranges::find(channels_, name, &ChannelInfo::name);
  return found != channels_.end() ? std::optional<size_t>(found - channels_.begin()) : std::nullopt;
}

template <BuiltInPoint T>
std::optional<double> Path<T>::Channel(size_t channel, double u) const {
  if (stretches_.empty()) return ValueAt(channel_profiles_[channel], u);
  const Under under = UnderRoute(u);
  const std::optional<size_t> own = under.path.FindChannel(channels_[channel].name);
  return own ? under.path.Channel(*own, under.u) : std::nullopt;
}

template <BuiltInPoint T>
Result<Path<T>> Path<T>::Join(std::span<const PathLeg<T>> legs, bool closed) {
  using internal::Parts;
  std::vector<internal::LegSpec> specs;
  for (const PathLeg<T>& leg : legs) {
    const Spline<T>& spline = leg.path->spline_;
    const auto* route = Parts::Route(spline);
    specs.push_back({&Parts::Arc(spline), route != nullptr ? &route->legs : nullptr,
                     leg.from_distance, leg.to_distance, leg.reverse});
  }
  auto table = internal::JoinLegs(specs, closed, [&](size_t leg, double distance) {
    return Widen(legs[leg].path->spline_.AtDistance(distance));
  });
  if (!table) return Forward(table);
  Path path;
  path.point_count_ = legs.size() + (closed ? 0 : 1);
  std::vector<std::shared_ptr<const Spline<T>>> splines;
  for (const auto& stretch : table->stretches()) {
    const auto& named = legs[stretch.leg].path;
    const auto& under = stretch.inner < 0 ? named : named->stretches_[stretch.inner];
    path.stretches_.push_back(under);
    splines.emplace_back(under, &under->spline_);
    path.has_roll_ |= under->has_roll_;
    path.has_widths_ |= under->has_widths_;
    for (const ChannelInfo& channel : under->channels_)
      internal::AddChannel(channel, path.channels_);
  }
  Parts::Build(path.spline_, std::move(*table), std::move(splines));
  return path;
}

template class Path<double>;
template class Path<Vec2>;
template class Path<Vec3>;
template class Path<Vec4>;

}  // namespace curvecast
