#pragma once

// The members of Spline. They are in a header for the sake of users' own point types.

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "curvecast/core/curves/internal/velocity_curve.h"
#include "curvecast/core/curves/spline.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast {
namespace internal {

// A segment's length is its mean speed. Below this share of that, rounding may be all there is.
inline constexpr double kSlow = 1e-6;

// The chain, of degree 3 or less, as PositionFromTerms reads it.
template <typename T>
void FillTerms(const SegmentChain<T>& chain, std::vector<T>& terms, Stages& stages) {
  const size_t segment_count = chain.velocities.size() / chain.degree;
  const T zero = chain.points[0] * 0.0;
  terms.reserve(segment_count * kTermsPerSegment + 1);
  for (const size_t i : stages.Loop(segment_count, 100)) {
    const std::span<const T> v = chain.VelocityOf(i);
    std::array<T, kTermsPerSegment> own = {chain.PointsOf(i).front(), v[0], zero, zero};
    if (chain.degree == 2) own[2] = (v[1] - v[0]) / 2.0;
    if (chain.degree == 3) {
      own[2] = v[1] - v[0];
      own[3] = ((v[2] - v[1]) - (v[1] - v[0])) / 3.0;
    }
    terms.insert(terms.end(), own.begin(), own.end());
  }
  if (stages.Once()) terms.push_back(chain.points.back());
}

// Calls `visit(offset, size)` for each block of a batch.
template <typename Visit>
void ForEachBlock(size_t batch_size, Visit visit) {
  for (size_t offset = 0; offset < batch_size; offset += kBlockSize) {
    visit(offset, std::min(kBlockSize, batch_size - offset));
  }
}

}  // namespace internal

template <Point T>
Result<Spline<T>> Spline<T>::Create(const SplineSpec<T>& spec) {
  Spline spline;
  internal::Stages all;
  if (auto built = spline.Build(spec, all); !built) return Forward(built);
  return spline;
}

template <Point T>
Result<> Spline<T>::Build(const SplineSpec<T>& spec, internal::Stages& stages,
                          const Spline* before) {
  const auto layout = internal::SplineLayout::Of(spec.kind, spec.closed, spec.points.size());
  if (!layout) return Forward(layout);
  if (auto valid = internal::CheckNumbers(spec, stages); !valid) return valid;
  internal::FillJoinedChain(spec, *layout, before != nullptr ? &before->chain_ : nullptr, chain_,
                            stages);
  if (auto in_range = internal::CheckRange(chain_, *layout, stages); !in_range) return in_range;
  if (stages.paused()) return {};
  if (chain_.degree <= 3) internal::FillTerms(chain_, terms_, stages);
  Measure(layout->segment_count, spec.closed, before, stages);
  return {};
}

template <Point T>
void Spline<T>::Measure(size_t count, bool closed, const Spline* before, internal::Stages& stages) {
  using internal::Magnitude;
  if (stages.Once()) arc_.Begin(closed, count);
  for (const size_t i : stages.Loop(count, 10)) {
    arc_.AddChord(Magnitude<T>(chain_.PointsOf(i).back() - chain_.PointsOf(i).front()));
  }

  moving_segments_.reserve(count);
  const bool keeps_fits = before != nullptr && before->arc_.scale() == arc_.scale();
  internal::InverseFitter fitter;
  while (stages.While(static_cast<size_t>(arc_.segment_count()) < count)) {
    const int i = arc_.segment_count();
    const std::span<const T> velocity = chain_.VelocityOf(i);
    const auto is_as_first = [&](const T& v) { return Magnitude<T>(v - velocity[0]) == 0; };
    const int twin = keeps_fits ? chain_.TwinIn(before->chain_, i) : -1;
    if (twin >= 0 && arc_.KeepSegment(before->arc_, twin)) {
      stages.Charge(50);
    } else if (std::all_of(velocity.begin(), velocity.end(), is_as_first)) {
      arc_.AddSteadySegment(Magnitude(velocity[0]));
      stages.Charge(150);
    } else {
      internal::VelocityCurve<T> curve(velocity);
      const auto fit = fitter.Fit(curve, static_cast<int>(chain_.degree), arc_.scale());
      arc_.AddSegment(fit, fitter.spans());
      stages.Charge(300 * (1 + std::ssize(fitter.spans())));
    }
    if (arc_.SegmentLength(i) > 0) moving_segments_.push_back(i);
  }
  arc_.Finish(before != nullptr ? &before->arc_ : nullptr, stages);
  segment_count_ = arc_.segment_count();
  closed_ = closed;
  length_ = arc_.length();
}

template <Point T>
size_t Spline<T>::HeapBytes() const {
  if (route_) return route_->legs.HeapBytes();
  const size_t points = chain_.points.capacity() + chain_.velocities.capacity() + terms_.capacity();
  return points * sizeof(T) + moving_segments_.capacity() * sizeof(int) + arc_.HeapBytes();
}

template <Point T>
BezierCurve<T> Spline<T>::Segment(int i) const {
  assert(i >= 0 && i < segment_count());
  if (!route_) return BezierCurve<T>(chain_.PointsOf(i));
  internal::Polygon<T> room = internal::ToPolygon(route_->splines[0]->chain_.PointsOf(0));
  return BezierCurve<T>(ControlPoints(i, /*of_velocity=*/false, room));
}

template <Point T>
Box<T> Spline<T>::Bounds() const {
  static_assert(BuiltInPoint<T>, "A box needs axes, which a type of your own does not show");
  Box<T> box{At(0), At(0)};
  internal::Polygon<T> room;
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    Box<double> range{Component(box.min, axis), Component(box.max, axis)};
    internal::Polygon<double> numbers{};
    for (int segment = 0; segment < segment_count(); ++segment) {
      const std::span<const T> points = ControlPoints(segment, /*of_velocity=*/false, room);
      for (size_t i = 0; i < points.size(); ++i) numbers[i] = Component(points[i], axis);
      internal::WidenToHold(range, {numbers.data(), points.size()});
    }
    Component(box.min, axis) = range.min;
    Component(box.max, axis) = range.max;
  }
  return box;
}

template <Point T>
double Spline<T>::NormalizeU(double u) const {
  return internal::Normalize(u, segment_count(), closed());
}

template <Point T>
double Spline<T>::NormalizeDistance(double distance) const {
  return internal::Normalize(distance, length(), closed());
}

template <Point T>
double Spline<T>::DistanceAt(double u) const {
  return route_ ? route_->legs.DistanceAt(PlaceAtU(u)) : arc_.DistanceAt(PlaceAtU(u));
}

template <Point T>
double Spline<T>::UAt(double distance) const {
  return PlaceAtDistance(distance).u();
}

template <Point T>
double Spline<T>::UOfFraction(double fraction) const {
  return internal::Normalize(fraction, 1, closed()) * segment_count();
}

template <Point T>
double Spline<T>::DistanceOfFraction(double fraction) const {
  return internal::Normalize(fraction, 1, closed()) * length();
}

template <Point T>
T Spline<T>::At(double u) const {
  return route_ ? PositionOnRoute(route_->legs.SpotOf(PlaceAtU(u))) : PositionAt(PlaceAtU(u));
}

template <Point T>
T Spline<T>::AtDistance(double distance) const {
  if (route_) return PositionOnRoute(route_->legs.RoughSpotAtDistance(distance));
  return PositionAt(arc_.PlaceAtDistance(distance));
}

template <Point T>
T Spline<T>::Tangent(double u) const {
  const Place place = PlaceAtU(u);
  return route_ ? TangentOnRoute(place) : TangentAt(place);
}

template <Point T>
T Spline<T>::TangentAtDistance(double distance) const {
  const Place place = PlaceAtDistance(distance);
  return route_ ? TangentOnRoute(place) : TangentAt(place);
}

template <Point T>
T Spline<T>::Direction(double u) const {
  const Place place = PlaceAtU(u);
  return route_ ? DirectionOnRoute(route_->legs.SpotOf(place)) : DirectionAt(place);
}

template <Point T>
T Spline<T>::DirectionAtDistance(double distance) const {
  return PoseAtDistance(distance).direction;
}

template <Point T>
SplinePose<T> Spline<T>::PoseAtDistance(double distance) const {
  // The usual case, with nothing to call. A route has no chain.
  if (!internal::kSmallCode && chain_.degree == 3 && arc_.IsInside(distance)) [[likely]] {
    const Place place = arc_.view().RoughPlaceInside(distance);
    const auto segment = static_cast<size_t>(place.segment);
    const T tangent = internal::QuadraticAt(&chain_.velocities[3 * segment], place.t);
    const double speed = Length(tangent);
    // No segment is longer than the spline.
    if (place.t > 0 && place.t < 1 && speed > internal::kSlow * length_ + 0x1p-400 &&
        speed < 0x1p400) [[likely]] {
      return {place.u(),
              internal::PositionBetweenEnds(&terms_[segment * internal::kTermsPerSegment], place.t),
              internal::ByPairs<T>([&](auto axes) { return axes(tangent) / speed; })};
    }
  }
  return AnyPoseAtDistance(distance);
}

template <Point T>
SplinePose<T> Spline<T>::AnyPoseAtDistance(double distance) const {
  if (route_) {
    const internal::LegTable::Spot spot = route_->legs.RoughSpotAtDistance(distance);
    const Place place = route_->legs.PlaceOf(spot);
    // Away from a joint the spot serves as it is, which saves looking its stretch up again.
    const bool on_joint = place.t == 0 || place.t == 1;
    return {place.u(), PositionOnRoute(spot),
            DirectionOnRoute(on_joint ? route_->legs.SpotOf(place) : spot)};
  }
  const Place place = arc_.PlaceAtDistance(distance);
  return {place.u(), PositionAt(place), DirectionAt(place)};
}

template <Point T>
void Spline<T>::At(std::span<const double> u, std::span<T> out) const {
  assert(u.size() == out.size());
  if (route_) {
    for (size_t i = 0; i < u.size(); ++i) out[i] = At(u[i]);
    return;
  }
  internal::PlaceBlock places;
  internal::ForEachBlock(u.size(), [&](size_t offset, size_t size) {
    internal::FindPlacesAtU(arc_, u.subspan(offset, size), places);
    PositionsAt(places, &out[offset]);
  });
}

template <Point T>
void Spline<T>::AtDistance(std::span<const double> distances, std::span<T> out) const {
  assert(distances.size() == out.size());
  internal::PlaceBlock places;
  internal::ForEachBlock(distances.size(), [&](size_t offset, size_t size) {
    if (route_) return PositionsOnRoute(distances.subspan(offset, size), &out[offset]);
    internal::FindPlacesAtDistance(arc_, distances.subspan(offset, size), places);
    PositionsAt(places, &out[offset]);
  });
}

template <Point T>
void Spline<T>::UAt(std::span<const double> distances, std::span<double> out) const {
  assert(distances.size() == out.size());
  if (route_) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = UAt(distances[i]);
    return;
  }
  internal::PlaceBlock places;
  internal::ForEachBlock(distances.size(), [&](size_t offset, size_t size) {
    internal::FindPlacesAtDistance(arc_, distances.subspan(offset, size), places);
    for (size_t i = 0; i < size; ++i) out[offset + i] = Place{places.segment[i], places.t[i]}.u();
  });
}

template <Point T>
void Spline<T>::BakeEven(double from_distance, double to_distance, uint64_t count, uint64_t first,
                         std::span<T> out) const {
  std::array<double, internal::kBlockSize> block;
  for (size_t done = 0; done < out.size();) {
    if constexpr (BuiltInPoint<T>) {
      if (!terms_.empty()) {
        done += internal::BakeLeading(arc_, terms_.data(), from_distance, to_distance, count,
                                      first + done, out.subspan(done));
      }
    }
    const std::span<double> distances(block.data(), std::min(block.size(), out.size() - done));
    internal::FillEvenSteps(from_distance, to_distance, count, first + done, distances);
    AtDistance(distances, out.subspan(done, distances.size()));
    done += distances.size();
  }
}

template <Point T>
void Spline<T>::BakeEvenInU(double from_u, double to_u, uint64_t count, uint64_t first,
                            std::span<T> out) const {
  std::array<double, internal::kBlockSize> block;
  internal::ForEachBlock(out.size(), [&](size_t offset, size_t size) {
    const std::span<double> u(block.data(), size);
    internal::FillEvenSteps(from_u, to_u, count, first + offset, u);
    At(u, out.subspan(offset, size));
  });
}

template <Point T>
inline T Spline<T>::PositionAt(Place place) const {
  if (terms_.empty()) return internal::PositionOn(chain_.PointsOf(place.segment), place.t);
  return internal::PositionFromTerms(&terms_[place.segment * internal::kTermsPerSegment], place.t);
}

template <Point T>
void Spline<T>::PositionsAt(const internal::PlaceBlock& places, T* out) const {
  if constexpr (BuiltInPoint<T>) {
    if (!terms_.empty()) return internal::FillPositions(terms_.data(), places, out);
  }
  for (size_t i = 0; i < places.size; ++i) out[i] = PositionAt({places.segment[i], places.t[i]});
}

template <Point T>
inline T Spline<T>::TangentAt(Place place) const {
  return internal::DeCasteljau(chain_.VelocityOf(place.segment), place.t);
}

template <Point T>
inline T Spline<T>::DirectionAt(Place place) const {
  using internal::kSlow;
  const T tangent = TangentAt(place);
  const double speed = internal::Magnitude(tangent);
  const double slow = kSlow * SegmentLength(place.segment) + std::numeric_limits<double>::min();
  return speed > slow ? T(tangent / speed) : DirectionAtStop(place);
}

template <Point T>
T Spline<T>::DirectionAtStop(Place place) const {
  if (SegmentLength(place.segment) == 0 && !moving_segments_.empty()) {
    // The moving segments on either side, which on a closed spline may lie across the seam.
    const auto& moving = moving_segments_;
    const auto after = std::upper_bound(moving.begin(), moving.end(), place.segment);
    const bool has_next = after != moving.end();
    const bool has_previous = after != moving.begin();
    const int next = has_next ? *after : moving.front();
    const int previous = has_previous ? *(after - 1) : moving.back();
    const int ahead = (next - place.segment + segment_count()) % segment_count();
    const int behind = (place.segment - previous + segment_count()) % segment_count();
    const bool take_next = closed() || (has_next && has_previous) ? ahead <= behind : has_next;
    place = take_next ? Place{next, 0} : Place{previous, 1};
  }
  if (auto limit = internal::LimitDirection(chain_.VelocityOf(place.segment), place.t)) {
    return *limit;
  }
  T fallback = chain_.points[0] - chain_.points[0];
  if constexpr (BuiltInPoint<T>) Component(fallback, 0) = 1;
  return fallback;
}

}  // namespace curvecast
