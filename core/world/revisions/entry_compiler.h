#pragma once

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/world/revisions/entry.h"

namespace curvecast {

// Compiles an entry a slice at a time, to what Entry::Compiled would give.
class EntryCompiler {
 public:
  // `entry` must outlive this, and no other thread may have it until it is compiled.
  explicit EntryCompiler(Entry& entry) : entry_(entry) {}

  // True once it is compiled.
  [[nodiscard]] bool Work(internal::Slice& slice);

 private:
  // False as soon as it meets something unknown.
  [[nodiscard]] bool CheckKnown(internal::Stages& stages);

  Entry& entry_;
  internal::Bookmark bookmark_;
  AssetBuilderPtr builder_;
};

}  // namespace curvecast
