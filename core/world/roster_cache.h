#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "curvecast/core/world/roster.h"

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
};

// The PrefixRosters that were asked for last. It holds a fixed number, however many revisions and
// prefixes there are. Any number of threads may use it, and none waits while another builds.
class RosterCache {
 public:
  // Looks in the snapshot's cache, and fills that if need be.
  [[nodiscard]] static std::shared_ptr<const PrefixRosters> Find(const SnapshotPtr& snapshot,
                                                                 std::string_view prefix);

 private:
  // Not an atomic shared_ptr: in GCC 12 its load() unlocks with relaxed order, and races a store().
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const PrefixRosters> rosters;
  };

  std::array<Slot, 64> slots_;
};

}  // namespace curvecast
