#pragma once

#include <cstdint>

#include "curvecast/client/c/handles.h"
#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast::c {

// What a curvecast_view stands for: what a View holds, in memory that is used again on each tick.
struct Viewpoint final : Object {
  static constexpr HandleKind kKind = HandleKind::kView;

  // Fails unless it has been set.
  [[nodiscard]] Result<> Check() const;

  // No two scenes that differ in more than their instant have the same, so whatever was looked up
  // under this number still holds. 0 while it shows nothing.
  uint64_t epoch = 0;
  History history;
  Scene scene;
  // The same before every instant.
  Scene timeless;
  mutable RosterCache rosters;
};

// The view of a handle, which must have been set.
[[nodiscard]] Result<const Viewpoint*> FindShown(uint32_t id, const char* argument = "view");

}  // namespace curvecast::c
