#pragma once

// The members of Spline that make a route of other splines.

#include "curvecast/core/curves/spline.h"

namespace curvecast {

template <Point T>
void Spline<T>::Build(internal::LegTable legs, std::vector<std::shared_ptr<const Spline>> splines) {
  segment_count_ = legs.segment_count();
  closed_ = legs.closed();
  length_ = legs.length();
  std::vector<const T*> terms;
  for (const auto& spline : splines) {
    if (!spline->terms_.empty()) terms.push_back(spline->terms_.data());
  }
  if (terms.size() < splines.size()) terms.clear();
  route_ =
      std::make_shared<const Route>(Route{std::move(legs), std::move(splines), std::move(terms)});
}

template <Point T>
inline internal::Place Spline<T>::PlaceAtU(double u) const {
  return route_ ? route_->legs.PlaceAtU(u) : arc_.PlaceAtU(u);
}

template <Point T>
inline internal::Place Spline<T>::PlaceAtDistance(double distance) const {
  if (!route_) return arc_.PlaceAtDistance(distance);
  return route_->legs.PlaceOf(route_->legs.RoughSpotAtDistance(distance));
}

template <Point T>
std::span<const T> Spline<T>::ControlPoints(int i, bool of_velocity,
                                            internal::Polygon<T>& room) const {
  if (!route_) return of_velocity ? chain_.VelocityOf(i) : chain_.PointsOf(i);
  const internal::LegTable::Part part = route_->legs.PartOf(i);
  const std::span<const T> whole =
      route_->splines[part.stretch]->ControlPoints(part.segment, of_velocity, room);
  const std::span<T> points(room.data(), whole.size());
  std::copy(whole.begin(), whole.end(), points.begin());
  const auto [low, high] = std::minmax(part.from_t, part.to_t);
  if (high < 1) internal::KeepBefore(points, high);
  if (low > 0) internal::KeepAfter(points, low / high);
  if (part.to_t < part.from_t) std::reverse(points.begin(), points.end());
  for (size_t k = 0; of_velocity && k < points.size(); ++k) {
    points[k] = points[k] * (part.to_t - part.from_t);
  }
  return points;
}

template <Point T>
inline T Spline<T>::PositionOnRoute(internal::LegTable::Spot spot) const {
  const auto [segment, t] = spot.place;
  if (route_->terms.empty()) return route_->splines[spot.stretch]->PositionAt(spot.place);
  return internal::PositionFromTerms(
      route_->terms[spot.stretch] + segment * internal::kTermsPerSegment, t);
}

template <Point T>
T Spline<T>::TangentOnRoute(Place place) const {
  const internal::LegTable::Part part = route_->legs.PartOf(place.segment);
  const T tangent = route_->splines[part.stretch]->TangentAt(route_->legs.SpotOf(place).place);
  // Adding the zero that this makes turns each -0 into 0.
  return tangent * (part.to_t - part.from_t) + (tangent - tangent);
}

template <Point T>
T Spline<T>::DirectionOnRoute(internal::LegTable::Spot spot) const {
  const T direction = route_->splines[spot.stretch]->DirectionAt(spot.place);
  if (!route_->legs.stretches()[spot.stretch].reverse) return direction;
  return (direction - direction) - direction;
}

template <Point T>
void Spline<T>::PositionsOnRoute(std::span<const double> distances, T* out) const {
  std::array<size_t, internal::kBlockSize> stretches;
  internal::PlaceBlock places;
  internal::FindPlacesOnRoute(route_->legs, distances, stretches.data(), places);
  if constexpr (BuiltInPoint<T>) {
    if (!route_->terms.empty()) {
      std::array<const double*, internal::kBlockSize> rows;
      for (size_t i = 0; i < places.size; ++i) {
        rows[i] = reinterpret_cast<const double*>(route_->terms[stretches[i]] +
                                                  places.segment[i] * internal::kTermsPerSegment);
      }
      return internal::FillPositionsFromRows(kDimensions<T>, rows.data(), places,
                                             reinterpret_cast<double*>(out));
    }
  }
  for (size_t i = 0; i < distances.size(); ++i) {
    out[i] = PositionOnRoute({stretches[i], {places.segment[i], places.t[i]}});
  }
}

}  // namespace curvecast
