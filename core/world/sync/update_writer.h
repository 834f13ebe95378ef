#pragma once

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/core/world/sync/change_list.h"
#include "curvecast/core/world/sync/mirror.h"

namespace curvecast {

// An update without changes.
[[nodiscard]] Update BareUpdate(const Snapshot& snapshot);

// Lists the changes and the problems of an update, a slice at a time. For one thread at a time.
class UpdateWriter {
 public:
  // The changes are those of the commit that made `after`. With `replaced`, they are the
  // Differences from that, and unless the update is `fresh`, the assets that were put again too.
  UpdateWriter(SnapshotPtr after, SnapshotPtr replaced, bool fresh);

  // True once `update` is whole.
  [[nodiscard]] bool Work(internal::Slice& slice);
  [[nodiscard]] Update& update() { return update_; }

 private:
  void CompareNext(internal::Slice& slice);
  void Add(v1::Change change);

  SnapshotPtr after_;
  SnapshotPtr replaced_;
  Update update_;

  internal::Bookmark bookmark_;
  // The next entries of `replaced_` and `after_` to compare, or null at the end.
  const Entry* old_ = nullptr;
  const Entry* new_ = nullptr;
  internal::Bookmark within_spec_;
  ChangeList differences_;
};

}  // namespace curvecast
