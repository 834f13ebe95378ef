#include "curvecast/core/world/queries/dependents.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/queries/place_carrier.h"
#include "curvecast/core/world/revisions/dependency_order.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {
namespace {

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

struct SimplifiedMoves {
  static constexpr std::string_view kFailure = "simplifying it would break {}";
  static constexpr bool kMovesEnds = false;

  [[nodiscard]] double After(double distance) const { return distances->After(distance); }

  const DistanceMap* distances;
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
  const auto references_of = [&](size_t i) { return found[i]->references(); };
  std::vector<const Entry*> ordered;
  for (DependencyOrder order(found.size()); !order.done();)
    ordered.push_back(found[order.Next({name, references_of}).index]);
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
  return CarryPlacesBy(snapshot, original, SimplifiedMoves{&distances}, riders, spline);
}

}  // namespace curvecast
