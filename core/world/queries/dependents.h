#pragma once

// What is built on a spline that gets other points, and must keep its places.

#include <span>

#include "curvecast/core/bake/simplify.h"
#include "curvecast/core/world/assets/path_asset.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// The splines, routes and movers that are built on `spline`, directly or not, each after those that
// it refers to. Unless `readable` is empty, only those within the Scope of these prefixes.
[[nodiscard]] std::vector<const Entry*> RidersOf(const Snapshot& snapshot, const Entry& spline,
                                                 std::span<const std::string> readable);

// A place at which something else meets a spline.
struct Meeting {
  double distance;
  // The line along which a siding leaves. Zero for none.
  Vec4 along{};
};

// Where the junctions and the ends of the legs of `riders` lie on the spline `name`.
[[nodiscard]] std::vector<Meeting> MeetingsOn(const Snapshot& snapshot, const std::string& name,
                                              std::span<const Entry* const> riders);

// Whether a spline leaves its point along the spline that the point is `on`.
[[nodiscard]] bool LeavesAlongJunction(const v1::Spline& spline, int point);

// `spline` has taken the place of one that compiled to `original`, and still has that one's
// markers. This moves them by `distances`, and returns those of `riders` that must change for every
// place to stay where it was, changed and in order of name.
[[nodiscard]] Result<std::vector<v1::Asset>> CarryPlaces(const Snapshot& snapshot,
                                                         const PathAsset& original,
                                                         const DistanceMap& distances,
                                                         std::span<const Entry* const> riders,
                                                         v1::Asset& spline);

}  // namespace curvecast
