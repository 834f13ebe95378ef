#pragma once

#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "curvecast/core/world/playback/roster.h"
#include "curvecast/core/world/revisions/shared_slot.h"

namespace curvecast {

// All the movers under one prefix at one revision. Use it only while you hold that snapshot.
struct PrefixRosters {
  PrefixRosters(const SnapshotPtr& snapshot, std::string_view under);

  std::weak_ptr<const Snapshot> content;
  std::string prefix;
  // In order of name.
  std::vector<const Entry*> movers;
  std::tuple<Roster<double>, Roster<Vec2>, Roster<Vec3>, Roster<Vec4>> rosters;
  // Whether every mover compiles, and so is in a roster.
  bool complete = true;
  // The numbers of dimensions among the movers, as they first appear.
  std::vector<int> dimensions;

  // The states of each roster in the scene's runs, in the order of `rosters`.
  using States = std::array<RosterStates, 4>;
  [[nodiscard]] Result<std::shared_ptr<const States>> StatesIn(const History& history,
                                                               const Scene& scene) const;

 private:
  // Those that were asked for last, by the scene's clock.
  mutable std::array<SharedSlot<States>, 32> states_;
};

class SplineGraph;

// The PrefixRosters that were asked for last. It holds a fixed number, however many revisions and
// prefixes there are. Any number of threads may use it, and it takes no lock.
class RosterCache {
 public:
  // Builds them if need be.
  [[nodiscard]] std::shared_ptr<const PrefixRosters> Find(const SnapshotPtr& snapshot,
                                                          std::string_view prefix);

  // Where FindRoute keeps the graph that it last made for a prefix.
  [[nodiscard]] SharedSlot<SplineGraph>& SplineGraphSlot(std::string_view prefix) {
    return graphs_[std::hash<std::string_view>()(prefix) % graphs_.size()];
  }

 private:
  std::array<SharedSlot<PrefixRosters>, 64> slots_;
  std::array<SharedSlot<SplineGraph>, 8> graphs_;
};

}  // namespace curvecast
