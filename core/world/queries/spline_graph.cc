#include "curvecast/core/world/queries/spline_graph.h"

#include "curvecast/core/world/assets/places.h"

namespace curvecast {
namespace {

const PathAsset& PathIn(const Entry& entry) { return *(*entry.Compiled())->as_path(); }

std::vector<const Entry*> SplinesUnder(const Snapshot& snapshot, std::string_view prefix) {
  std::vector<const Entry*> splines;
  snapshot.ForEach(prefix, [&](const EntryPtr& entry) {
    internal::Spend(1);
    if (entry->spec().has_spline() && entry->Compiled()) splines.push_back(entry.get());
    return true;
  });
  return splines;
}

}  // namespace

SplineGraph::SplineGraph(const SnapshotPtr& snapshot, std::string_view prefix)
    : content_(snapshot),
      prefix_(prefix),
      splines_(SplinesUnder(*snapshot, prefix)),
      network_(Connect(*snapshot)) {}

internal::Network SplineGraph::Connect(const Snapshot& snapshot) {
  using internal::Network;
  std::vector<Network::Line> lines;
  std::vector<Network::Halt> halts;
  const auto add = [&](Network::Spot spot) {
    const PathAsset::Pose pose = PathIn(*splines_[spot.spline]).PoseAt(spot.distance);
    halts.push_back({spot, pose.position, pose.arriving, pose.leaving});
  };
  for (const Entry* entry : splines_) {
    const internal::Way& way = PathIn(*entry).way();
    const auto own = static_cast<uint32_t>(lines.size());
    lines.push_back({way.length(), way.closed()});
    const auto& points = entry->spec().spline().points();
    for (int i = 0; !entry->references().empty() && i < points.size(); ++i) {
      if (!points[i].has_on()) continue;
      const v1::Junction& on = points[i].on();
      const EntryPtr& host = snapshot.Find(ResolveReference(entry->key(), on.spline()));
      if (!host || !host->Compiled() || (*host->Compiled())->as_path() == nullptr) continue;
      const auto distance = DistanceOfPlace(PathIn(*host), on);
      const auto spot = distance ? SpotOn(PathIn(*host), *distance) : std::nullopt;
      if (!spot) continue;
      add({own, way.ruler().Of({i})});
      add(*spot);
      ties_.push_back({&on, static_cast<uint32_t>(i),
                       host->spec().has_route() ? std::optional(spot->distance) : std::nullopt});
    }
  }
  return {std::move(lines), std::move(halts)};
}

std::optional<internal::Network::Spot> SplineGraph::SpotOn(const PathAsset& path,
                                                           double distance) const {
  const internal::Way::Stretch& stretch = path.way().stretches()[path.way().StretchAt(distance)];
  const std::string& name = stretch.spline->name();
  const auto found = std::ranges::lower_bound(splines_, name, {}, &Entry::key);
  if (found == splines_.end() || (*found)->key() != name) return std::nullopt;
  return internal::Network::Spot{static_cast<uint32_t>(found - splines_.begin()),
                                 stretch.OnSpline(distance)};
}

v1::Place SplineGraph::PlaceOfHalt(uint32_t halt) const {
  const Tie& tie = ties_[halt / 2];
  v1::Place place;
  if (halt % 2 == 0) {
    place.set_point(tie.point);
  } else if (tie.under_route || tie.on->has_distance()) {
    place.set_distance(tie.under_route.value_or(tie.on->distance()));
  } else {
    tie.on->has_marker() ? place.set_marker(tie.on->marker()) : place.set_point(tie.on->point());
  }
  return place;
}

}  // namespace curvecast
