#pragma once

// Moves the places on a spline that gets other points. It is a template so that a library with only
// some of the queries has only their part of it.

#include <algorithm>
#include <map>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/places.h"
#include "curvecast/core/world/assets/route_builder.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// Places that are nearer than this share of a path's length differ by rounding alone.
inline constexpr double kSamePlaceShare = 1e-9;

// The spline or route that `entry` is, or that it runs on. It must have compiled.
inline const PathAsset& PathUnder(const Entry& entry) {
  const CompiledAsset& asset = **entry.Compiled();
  return asset.as_path() != nullptr ? *asset.as_path() : *asset.timed()->path();
}

// `entry` must have compiled.
inline const PathAsset& PathNamedBy(const Snapshot& snapshot, const Entry& entry,
                                    const std::string& reference) {
  return PathUnder(*snapshot.Find(ResolveReference(entry.key(), reference)));
}

// Rewrites the places that assets name, each asset after those that it refers to. `Moves` has:
//
//   kFailure            A format for the error of an asset that no longer compiles.
//   kMovesEnds          Whether the new spline may begin or end at another place than the old.
//   After(distance)     The new distance of a place. It never falls.
//   PointAfter(point)   With kMovesEnds: the new point that has an old one's place, if any.
template <typename Moves>
class PlaceCarrier {
 public:
  PlaceCarrier(const Snapshot& snapshot, const PathAsset& original, const Moves& moves)
      : snapshot_(snapshot), original_(original), moves_(moves) {}

  Result<> Begin(v1::Asset& spline) {
    name_ = spline.name();
    return Rebuild(spline, original_, *spline.mutable_spline()->mutable_markers());
  }

  // Returns whether `spec`, which is a copy of the entry's, has changed.
  Result<bool> Carry(const Entry& entry, v1::Asset& spec) {
    has_changed_ = false;
    const PathAsset& path = PathUnder(entry);
    Result<> rebuilt;
    if (spec.has_spline()) {
      for (v1::SplinePoint& point : *spec.mutable_spline()->mutable_points()) {
        if (point.has_on())
          MovePlace(PathNamedBy(snapshot_, entry, point.on().spline()), *point.mutable_on());
      }
      rebuilt = Rebuild(spec, path, *spec.mutable_spline()->mutable_markers());
    } else if (spec.has_route()) {
      MoveLegs(entry, *spec.mutable_route());
      rebuilt = Rebuild(spec, path, *spec.mutable_route()->mutable_markers());
    } else {
      v1::Mover& mover = *spec.mutable_mover();
      if (mover.has_route()) {
        MoveLegs(entry, *mover.mutable_route());
        for (v1::PathMarker& marker : *mover.mutable_route()->mutable_markers())
          MovePlace(path, marker);
      }
      MoveRange(path, mover);
      for (v1::Stop& stop : *mover.mutable_stops()) MoveStop(path, stop);
    }
    if (!rebuilt) return Forward(rebuilt);
    return has_changed_;
  }

 private:
  // A spline or a route as it is to be.
  struct Rebuilt {
    v1::Asset spec;
    Result<AssetPtr> compiled;
  };

  // A point's index or, for a place that no longer has a point, a distance.
  struct PointOrDistance {
    std::optional<uint32_t> point;
    double distance = 0;
  };

  // Its markers can be moved only once its new shape is known, and so it is compiled without them
  // first.
  Result<> Rebuild(const v1::Asset& spec, const PathAsset& before,
                   google::protobuf::RepeatedPtrField<v1::PathMarker>& markers) {
    google::protobuf::RepeatedPtrField<v1::PathMarker> aside;
    aside.Swap(&markers);
    Result<> compiled = Recompile(spec);
    aside.Swap(&markers);
    if (!compiled || markers.empty()) return compiled;
    for (v1::PathMarker& marker : markers) MovePlace(before, marker);
    return Recompile(spec);
  }

  Result<> Recompile(const v1::Asset& spec) {
    auto compiled = Compile(spec, [&](const std::string& name) -> Part {
      if (const auto made = rebuilt_.find(name); made != rebuilt_.end())
        return {&made->second.spec, &made->second.compiled};
      const EntryPtr& stored = snapshot_.Find(name);
      return stored ? Part{&stored->spec(), &stored->Compiled()} : Part{};
    });
    if (!compiled) {
      return Fail(ErrorCode::kFailedPrecondition, Moves::kFailure, compiled.error().message);
    }
    rebuilt_[spec.name()] = {spec, std::move(compiled)};
    return {};
  }

  // Null if the spline stays as it is.
  [[nodiscard]] const internal::Way* WayAfter(const std::string& name) const {
    const auto made = rebuilt_.find(name);
    return made == rebuilt_.end() ? nullptr : &(*made->second.compiled)->as_path()->way();
  }

  // `distance` is from 0 to the spline's length.
  [[nodiscard]] double OnSplineAfter(const internal::Way& spline, double distance) const {
    const internal::Way* const after = WayAfter(spline.name());
    if (after == nullptr) return distance;
    if constexpr (Moves::kMovesEnds) {
      if (spline.name() == name_) return moves_.After(distance);
    }
    if (distance >= spline.length()) return after->length();
    // Any other spline keeps its points, and only bends with its junctions.
    if (spline.name() != name_) return after->ruler().DistanceAt(spline.ruler().UAt(distance));
    return moves_.After(distance);
  }

  // `distance` is from 0 to the path's length.
  [[nodiscard]] double WithinAfter(const internal::Way& way, double distance) const {
    double sum = 0;
    for (const internal::Way::Stretch& stretch : way.stretches()) {
      if (stretch.start >= distance) break;
      internal::Spend(5);
      const double first = stretch.reverse ? stretch.to : stretch.from;
      sum += std::abs(OnSplineAfter(*stretch.spline, stretch.OnSpline(distance)) -
                      OnSplineAfter(*stretch.spline, first));
    }
    return sum;
  }

  // A distance as an author writes it: it keeps its laps, and one beyond an end stays beyond it.
  double DistanceAfter(const PathAsset& path, double distance) {
    const internal::Way& way = path.way();
    const double length = way.length();
    if constexpr (Moves::kMovesEnds) {
      if (IsEdited(path)) return OnEditedAfter(way, distance);
    }
    if (length == 0 || (!way.closed() && distance <= 0)) return distance;
    const double laps = way.closed() ? std::floor(distance / length) : 0;
    double after = WithinAfter(way, std::min(distance - laps * length, length));
    if (laps != 0) after += laps * WithinAfter(way, length);
    if (!way.closed() && distance > length) after = std::max(after, distance);
    if (std::abs(after - distance) <= kSamePlaceShare * length) return distance;
    has_changed_ = true;
    return after;
  }

  [[nodiscard]] bool IsEdited(const PathAsset& path) const {
    return !path.way().is_route() && path.way().name() == name_;
  }

  // DistanceAfter, on the spline whose ends may have moved.
  double OnEditedAfter(const internal::Way& way, double distance) {
    const double length = way.length();
    const double new_length = WayAfter(name_)->length();
    const double laps = way.closed() && length > 0 ? std::floor(distance / length) : 0;
    double after = moves_.After(std::clamp(distance - laps * length, 0.0, length));
    if (way.closed()) after = internal::Normalize(after, new_length, true) + laps * new_length;
    if (std::abs(after - distance) <= kSamePlaceShare * length) return distance;
    has_changed_ = true;
    return after;
  }

  // An end of a range that was left out is the spline's own. It is written down if that has moved.
  template <typename Range>
  void PinEnds(const PathAsset& path, Range& range, bool had_start) {
    const internal::Way& after = *WayAfter(name_);
    const auto pin = [&](size_t point, double distance, auto set_point, auto set_distance) {
      const auto heir = moves_.PointAfter(point);
      const bool is_at_point = path.way().ruler().Of({point}) == distance;
      has_changed_ = true;
      if (heir && is_at_point) return (range.*set_point)(static_cast<uint32_t>(*heir));
      (range.*set_distance)(OnEditedAfter(path.way(), distance));
    };
    const double slack = kSamePlaceShare * after.length();
    if (!had_start && std::abs(moves_.After(0)) > slack)
      pin(0, 0, &Range::set_from_point, &Range::set_from_distance);
    const double length = path.way().length();
    if (!after.closed() && !HasEnd(range) && moves_.After(length) < after.length() - slack)
      pin(path.way().ruler().point_count - 1, length, &Range::set_to_point,
          &Range::set_to_distance);
  }

  template <typename Range>
  static bool HasEnd(const Range& range) {
    return range.has_to_distance() || range.has_to_point() || !range.to_marker().empty();
  }

  PointOrDistance PointAfter(const PathAsset& path, uint32_t point) {
    if (!IsEdited(path)) return {point};
    if constexpr (Moves::kMovesEnds) {
      const auto heir = moves_.PointAfter(point);
      has_changed_ = has_changed_ || heir != point;
      if (heir) return {static_cast<uint32_t>(*heir)};
      return {std::nullopt, OnEditedAfter(path.way(), path.way().ruler().Of({point}))};
    }
    const internal::Ruler& ruler = WayAfter(name_)->ruler();
    const double distance = OnSplineAfter(path.way(), path.way().ruler().Of({point}));
    const double joint = std::round(ruler.UAt(distance));
    const size_t stride = ruler.UOfPoint(1) < 1 ? 3 : 1;
    const auto index =
        static_cast<uint32_t>(static_cast<size_t>(joint) * stride % ruler.point_count);
    const bool is_joint = std::abs(ruler.Of({index}) - distance) <= kSamePlaceShare * ruler.length;
    has_changed_ = has_changed_ || !is_joint || index != point;
    return {is_joint ? std::optional(index) : std::nullopt, distance};
  }

  // For a Junction or a PathMarker.
  template <typename Place>
  void MovePlace(const PathAsset& path, Place& place) {
    if (place.has_distance()) place.set_distance(DistanceAfter(path, place.distance()));
    if (!place.has_point()) return;
    const PointOrDistance after = PointAfter(path, place.point());
    after.point ? place.set_point(*after.point) : place.set_distance(after.distance);
  }

  void MoveStop(const PathAsset& path, v1::Stop& stop) {
    if (!stop.marker().empty()) return;
    if (stop.has_distance()) return stop.set_distance(DistanceAfter(path, stop.distance()));
    const PointOrDistance after = PointAfter(path, stop.point());
    stop.set_point(after.point.value_or(0));
    if (!after.point) stop.set_distance(after.distance);
  }

  // For a Mover or a Leg.
  template <typename Range>
  void MoveRange(const PathAsset& path, Range& range) {
    const auto before = ReadRange(path, range);
    const bool had_points = range.has_from_point() || range.has_to_point();
    const bool had_start =
        range.from_distance() != 0 || range.has_from_point() || !range.from_marker().empty();
    if (!Moves::kMovesEnds || range.from_distance() != 0)
      range.set_from_distance(DistanceAfter(path, range.from_distance()));
    if (range.has_to_distance()) range.set_to_distance(DistanceAfter(path, range.to_distance()));
    if (range.has_from_point()) {
      const PointOrDistance after = PointAfter(path, range.from_point());
      after.point ? range.set_from_point(*after.point) : range.clear_from_point();
      if (!after.point) range.set_from_distance(after.distance);
    }
    if (range.has_to_point()) {
      const PointOrDistance after = PointAfter(path, range.to_point());
      after.point ? range.set_to_point(*after.point) : range.clear_to_point();
      if (!after.point) range.set_to_distance(after.distance);
    }
    // From a point to itself is a whole lap, but from a distance to itself is nothing.
    const bool lost_points = had_points && !range.has_from_point() && !range.has_to_point();
    if (lost_points && before && !before->to) range.clear_to_distance();
    if constexpr (Moves::kMovesEnds) {
      // A mover that ran to an end still does, but legs must meet.
      const bool stays = std::same_as<Range, v1::Leg> || (path.way().closed() && HasEnd(range));
      if (stays && IsEdited(path)) PinEnds(path, range, had_start);
    }
  }

  void MoveLegs(const Entry& entry, v1::Route& route) {
    for (v1::Leg& leg : *route.mutable_legs())
      MoveRange(PathNamedBy(snapshot_, entry, leg.spline()), leg);
  }

  const Snapshot& snapshot_;
  const PathAsset& original_;
  Moves moves_;
  std::string name_;
  std::map<std::string, Rebuilt> rebuilt_;
  bool has_changed_ = false;
};

// As CarryPlaces in dependents.h.
template <typename Moves>
Result<std::vector<v1::Asset>> CarryPlacesBy(const Snapshot& snapshot, const PathAsset& original,
                                             const Moves& moves,
                                             std::span<const Entry* const> riders,
                                             v1::Asset& spline) {
  PlaceCarrier<Moves> carrier(snapshot, original, moves);
  if (auto begun = carrier.Begin(spline); !begun) return Forward(begun);
  std::vector<v1::Asset> changed;
  for (const Entry* rider : riders) {
    internal::Hold(2 * MemoryOf(rider->spec()));
    v1::Asset spec = rider->spec();
    const auto has_changed = carrier.Carry(*rider, spec);
    if (!has_changed) return Forward(has_changed);
    if (*has_changed) changed.push_back(std::move(spec));
  }
  std::ranges::sort(changed, {}, &v1::Asset::name);
  return changed;
}

}  // namespace curvecast
