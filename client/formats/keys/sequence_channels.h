#pragma once

#include <string>
#include <vector>

#include "curvecast/client/formats/keys/key_fitting.h"
#include "curvecast/core/world/assets/sequence_asset.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// All that drives one property of one node.
struct SequenceChannel {
  int node = 0;
  // "translation", "rotation" or "scale", with every clip that has a part in it; "weights", with
  // "weights_from_4" and so on after it; or any other as it is.
  std::string property;
  PropertyMotion motion;
};

// The channels of the sequence `spec` over a stretch of its timeline, which may run backwards.
// Their times count from its start. `sequence` is the compiled `spec`, and `assets` holds what it
// plays and must outlive the result.
[[nodiscard]] Result<std::vector<SequenceChannel>> SequenceChannelsOf(const Snapshot& assets,
                                                                      const v1::Asset& spec,
                                                                      const Sequence& sequence,
                                                                      Extent window);

// A catalog of just `assets`, which are compiled when they are first used.
[[nodiscard]] SnapshotPtr SnapshotOf(std::span<const v1::Asset> assets);

}  // namespace curvecast
