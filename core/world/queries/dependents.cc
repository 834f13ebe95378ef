#include "curvecast/core/world/queries/dependents.h"

#include <algorithm>
#include <map>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/route_builder.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/core/world/revisions/dependency_order.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {
namespace {

// Places that are nearer than this share of a path's length differ by rounding alone.
constexpr double kSamePlaceShare = 1e-9;

// The spline or route that `entry` is, or that it runs on. It must have compiled.
const PathAsset& PathUnder(const Entry& entry) {
  const CompiledAsset& asset = **entry.Compiled();
  return asset.as_path() != nullptr ? *asset.as_path() : *asset.timed()->path();
}

// `entry` must have compiled.
const PathAsset& PathNamedBy(const Snapshot& snapshot, const Entry& entry,
                             const std::string& reference) {
  return PathUnder(*snapshot.Find(ResolveReference(entry.key(), reference)));
}

void AddJunctionMeetings(const Snapshot& snapshot, const std::string& name, const Entry& siding,
                         std::vector<Meeting>& meetings) {
  const v1::Spline& spec = siding.spec().spline();
  const PathAsset& own = PathUnder(siding);
  for (int i = 0; i < spec.points_size(); ++i) {
    if (!spec.points(i).has_on()) continue;
    const PathAsset& host = PathNamedBy(snapshot, siding, spec.points(i).on().spline());
    const double distance = DistanceOfPlace(host, spec.points(i).on()).value_or(0);
    const internal::Way::Stretch& under = host.way().stretches()[host.way().StretchAt(distance)];
    if (under.spline->name() != name) continue;
    Meeting& meeting = meetings.emplace_back(Meeting{under.OnSpline(distance)});
    if (!LeavesAlongJunction(spec, i)) continue;
    meeting.along = i == 0 ? own.PoseAt(0).leaving : own.PoseAt(own.way().length()).arriving;
  }
}

// Rewrites the places that assets name, each asset after those that it refers to.
class PlaceCarrier {
 public:
  PlaceCarrier(const Snapshot& snapshot, const PathAsset& original, const DistanceMap& distances)
      : snapshot_(snapshot), original_(original), distances_(distances) {}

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
      return Fail(ErrorCode::kFailedPrecondition, "simplifying it would break {}",
                  compiled.error().message);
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
    if (distance >= spline.length()) return after->length();
    // Any other spline keeps its points, and only bends with its junctions.
    if (spline.name() != name_) return after->ruler().DistanceAt(spline.ruler().UAt(distance));
    return distances_.After(distance);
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
    if (length == 0 || (!way.closed() && distance <= 0)) return distance;
    const double laps = way.closed() ? std::floor(distance / length) : 0;
    double after = WithinAfter(way, std::min(distance - laps * length, length));
    if (laps != 0) after += laps * WithinAfter(way, length);
    if (!way.closed() && distance > length) after = std::max(after, distance);
    if (std::abs(after - distance) <= kSamePlaceShare * length) return distance;
    has_changed_ = true;
    return after;
  }

  PointOrDistance PointAfter(const PathAsset& path, uint32_t point) {
    if (path.way().is_route() || path.way().name() != name_) return {point};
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
  }

  void MoveLegs(const Entry& entry, v1::Route& route) {
    for (v1::Leg& leg : *route.mutable_legs())
      MoveRange(PathNamedBy(snapshot_, entry, leg.spline()), leg);
  }

  const Snapshot& snapshot_;
  const PathAsset& original_;
  const DistanceMap& distances_;
  std::string name_;
  std::map<std::string, Rebuilt> rebuilt_;
  bool has_changed_ = false;
};

}  // namespace

std::vector<const Entry*> RidersOf(const Snapshot& snapshot, const Entry& spline,
                                   std::span<const std::string> readable) {
  const Scope scope({readable.begin(), readable.end()});
  const auto reached =
      readable.empty() ? std::set<std::string>() : scope.ReachedByReference(snapshot);
  std::vector<const Entry*> found = snapshot.DependentsOf({spline.key()});
  internal::Spend(20 * found.size());
  std::erase_if(found, [&](const Entry* entry) {
    const v1::Asset& spec = entry->spec();
    const bool names_places =
        spec.has_spline() || spec.has_route() || (spec.has_mover() && !spec.mover().has_follows());
    const bool is_readable = scope.IsUnderAPrefix(entry->key()) || reached.contains(entry->key());
    return !names_places || !is_readable || !entry->Compiled();
  });
  std::ranges::sort(found, {}, &Entry::key);
  const auto name = [&](size_t i) -> const std::string& { return found[i]->key(); };
  const auto spec = [&](size_t i) -> const v1::Asset& { return found[i]->spec(); };
  std::vector<const Entry*> ordered;
  for (DependencyOrder order(found.size()); !order.done();)
    ordered.push_back(found[order.Next({name, spec}).index]);
  return ordered;
}

std::vector<Meeting> MeetingsOn(const Snapshot& snapshot, const std::string& name,
                                std::span<const Entry* const> riders) {
  std::vector<Meeting> meetings;
  for (const Entry* rider : riders) {
    if (rider->spec().has_spline()) AddJunctionMeetings(snapshot, name, *rider, meetings);
    if (!rider->spec().has_route() && !rider->spec().mover().has_route()) continue;
    for (const internal::Way::Stretch& stretch : PathUnder(*rider).way().stretches()) {
      if (stretch.spline->name() == name)
        meetings.insert(meetings.end(), {{stretch.from}, {stretch.to}});
    }
  }
  return meetings;
}

bool LeavesAlongJunction(const v1::Spline& spline, int point) {
  const bool is_end = !spline.closed() && (point == 0 || point + 1 == spline.points_size());
  return is_end && spline.kind() != v1::Spline::LINEAR && !spline.points(point).on().corner();
}

Result<std::vector<v1::Asset>> CarryPlaces(const Snapshot& snapshot, const PathAsset& original,
                                           const DistanceMap& distances,
                                           std::span<const Entry* const> riders,
                                           v1::Asset& spline) {
  PlaceCarrier carrier(snapshot, original, distances);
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
