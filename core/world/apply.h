#pragma once

#include <vector>

#include "curvecast/core/world/snapshot.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// Fails unless `lead_ms` is from 0 to 2,000.
[[nodiscard]] Result<> CheckLead(double lead_ms);

// A commit, and the catalog after it.
struct Applied {
  v1::Commit commit;
  SnapshotPtr snapshot;
};

// A publish that has been checked and compiled against a snapshot. That is the slow half, and it
// comes before the time of effect is chosen so that it does not use up the lead. Both halves are
// pure functions.
class Draft {
 public:
  // Fails for the first thing wrong with `publish`.
  [[nodiscard]] static Result<Draft> Create(SnapshotPtr base, const v1::PublishRequest& publish);

  // What would change, in order of name. If nothing would, there must be no commit.
  [[nodiscard]] const std::vector<v1::Change>& changes() const { return changes_; }

  // The next revision.
  [[nodiscard]] Applied Apply(uint64_t commit_id, double publish_ms, double effect_ms) const;

 private:
  [[nodiscard]] Result<> Put(const v1::Asset& spec);
  void Record(const std::string& name, v1::Change::Kind kind);

  SnapshotPtr base_;
  v1::Commit header_;
  std::vector<EntryPtr> puts_;
  std::vector<v1::Change> changes_;
};

}  // namespace curvecast
