#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/world/revisions/bin.h"
#include "curvecast/core/world/revisions/dependency_order.h"
#include "curvecast/core/world/revisions/entry_compiler.h"
#include "curvecast/core/world/sync/change_list.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {

// Makes the snapshot after a commit from a watch or a pack, a slice at a time. It works out the
// commit's `changes`, and compiles every put, so that no view has to. For one thread at a time.
class Follower {
 public:
  // `bin` must outlive this. The patches of `commit` must fit `before`.
  Follower(SnapshotPtr before, v1::Commit commit, Bin& bin);

  // Null until it is whole.
  [[nodiscard]] SnapshotPtr Work(internal::Slice& slice);

  // About the encoded size of the deletes, and of the puts if they were whole. Ask before any Work.
  [[nodiscard]] size_t commit_bytes() const;

  // All of the commit, however much of it is done.
  [[nodiscard]] Delivery AsDelivery() const;

 private:
  // Each carries on with the put in hand, or else the next.
  void WorkOnPatch(internal::Slice& slice);
  void WorkOnPut(internal::Slice& slice);
  void Note(const std::string& name, v1::Change::Kind kind);

  SnapshotPtr before_;
  Bin& bin_;
  std::shared_ptr<Snapshot> after_;
  // Each put is in the one until it moves to the other.
  v1::Commit commit_;
  std::vector<EntryPtr> entries_;
  // For each put that is a patch, until it has an entry. Those before `patched_` are whole.
  std::vector<std::unique_ptr<Patcher>> patchers_;
  size_t patched_ = 0;

  internal::Bookmark bookmark_;
  DependencyOrder order_;
  // The put that `compiler_` is at.
  size_t current_ = 0;
  std::optional<EntryCompiler> compiler_;
  ChangeList changes_;
  EditSize edit_size_;
};

}  // namespace curvecast
