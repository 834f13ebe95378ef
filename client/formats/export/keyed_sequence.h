#pragma once

#include <string>
#include <vector>

#include "curvecast/client/formats/keys/keyed_curve.h"
#include "curvecast/core/motion/sequence.h"
#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast {

// A stretch of a sequence as plain keys, which need no other asset. Times count from its start.
struct KeyedSequence {
  struct Channel {
    int node = 0;
    // As in SequenceChannel.
    std::string property;
    KeyedCurve curve;
  };

  std::vector<SequenceNode> nodes;
  // One for each node, which counts if that is a camera.
  std::vector<v1::Lens> lenses;
  std::vector<Channel> channels;
  // Has only `wrap`, `duration_ms`, `cuts` and `markers`, with those of the clips among them.
  v1::Sequence timeline;
  // The asset's own time at the start.
  double start_ms = 0;
};

// Of `job`, only the range, the wrap and the density count. An asset that is no sequence plays
// alone, on the node and the property that it drives. Without those, it moves or turns a node of
// its own name. `entry` is a timed asset of `assets` that compiles.
[[nodiscard]] Result<KeyedSequence> KeyedSequenceOf(const Snapshot& assets, const Entry& entry,
                                                    const v1::BakeJob& job);

}  // namespace curvecast
