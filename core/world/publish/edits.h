#pragma once

// What a publish does to the phases and blends of the assets that it changes.

#include <string>

#include "curvecast/core/world/revisions/timeline.h"

namespace curvecast {

// What a publish asks for on their behalf.
struct EditTerms {
  double blend_ms = 0;
  bool restart = false;
  // What a rollback brings back, and otherwise null.
  SnapshotPtr earlier;
  std::string prefix;
};

// Whether a restart or a rollback would change the phases of an asset that stays as it is in
// `base`.
[[nodiscard]] bool ResetsPhases(const Snapshot& base, const Entry& asset, const EditTerms& terms);

// Whether any asset may have a phase or a blend in the run of `clock`.
[[nodiscard]] bool HasEditsInRun(const Snapshot& snapshot, const Entry& clock);

// Gives `stored` the `edit` of `asset`, which the step changes, and its state under its own clock.
// The step's clocks must have their states, and so must a carriage's leader.
void AddEdit(const Step& step, const Entry& asset, const EditTerms& terms, v1::StoredAsset& stored);

}  // namespace curvecast
