#pragma once

#include "curvecast/core/motion/internal/network.h"
#include "curvecast/core/world/assets/path_asset.h"
#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/find_route.pb.h"

namespace curvecast {

// The splines under one prefix at one revision, and their junctions. Immutable. Use it only while
// you hold that snapshot.
class SplineGraph {
 public:
  SplineGraph(const SnapshotPtr& snapshot, std::string_view prefix);

  [[nodiscard]] bool IsFor(const SnapshotPtr& snapshot, std::string_view prefix) const {
    return prefix_ == prefix && content_.lock() == snapshot;
  }

  [[nodiscard]] const internal::Network& network() const { return network_; }
  // In order of name. The network numbers them so.
  [[nodiscard]] std::span<const Entry* const> splines() const { return splines_; }

  // A distance along `path`, on the spline that is under it there. Nothing if that is not here.
  [[nodiscard]] std::optional<internal::Network::Spot> SpotOn(const PathAsset& path,
                                                              double distance) const;

  // One side of a junction, as its author placed it, without the spline's name.
  [[nodiscard]] v1::Place PlaceOfHalt(uint32_t halt) const;

 private:
  // Where a halt came from: a point, and what that is `on`.
  struct Tie {
    const v1::Junction* on;
    uint32_t point;
    // Set if it is on a route: the distance along the spline under that.
    std::optional<double> under_route;
  };

  [[nodiscard]] internal::Network Connect(const Snapshot& snapshot);

  std::weak_ptr<const Snapshot> content_;
  std::string prefix_;
  std::vector<const Entry*> splines_;
  // One for each two halts: the point's own, and then the one on the other spline.
  std::vector<Tie> ties_;
  internal::Network network_;
};

}  // namespace curvecast
