#pragma once

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// The asset that a v1::Target means. It must not outlive that, or the snapshot that it came from.
struct Target {
  // Compiles one that is inline.
  [[nodiscard]] static Result<Target> Find(const Snapshot& snapshot, const v1::Target& target);
  // Fails if this version cannot evaluate it.
  [[nodiscard]] static Result<Target> Of(const Entry& entry);

  const v1::Asset* spec;
  AssetPtr asset;
  // Null if it is inline.
  const Entry* entry;
  // If it is inline: the part whose clock it plays by, or else null.
  const Entry* pacer = nullptr;
};

// What finding it had to compile, for an ItemBudget. 0 for a stored asset.
[[nodiscard]] size_t CompiledItems(const Target& target);

}  // namespace curvecast
