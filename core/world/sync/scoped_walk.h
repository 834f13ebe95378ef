#pragma once

#include <deque>
#include <set>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/core/world/sync/scope.h"

namespace curvecast {

// Goes through the revisions that touch a scope, and reads no others from the archive. So in the
// snapshots that it gives, only what is in scope is sure to be right.
class ScopedWalk {
 public:
  // `scope` must outlive this.
  ScopedWalk(const Scope& scope, SnapshotPtr start) : scope_(scope) { MoveTo(std::move(start)); }

  // The next step that touches the scope and takes effect by `until_ms`. Nothing if the history has
  // none.
  [[nodiscard]] Result<std::optional<Step>> Next(const History& history,
                                                 double until_ms = HUGE_VAL);

  // Goes on from a revision, which the caller knows that nothing in scope comes before.
  void MoveTo(SnapshotPtr snapshot);

  // The last revision that it has looked at.
  [[nodiscard]] uint64_t revision() const { return passed_; }

 private:
  // The step to the next revision that may matter. Nothing if there is none by `until_ms`.
  [[nodiscard]] Result<std::optional<Step>> Candidate(const History& history, double until_ms);
  // Lists those up to `last`, if that is cheaper than reading them all.
  [[nodiscard]] Result<> ListUpTo(const History& history, uint64_t last);
  [[nodiscard]] bool RefersToUnlisted(const Snapshot& snapshot) const;

  const Scope& scope_;
  SnapshotPtr at_;
  uint64_t passed_ = 0;
  // Of the revisions up to `listed_to_`, those still to be read.
  std::deque<uint64_t> listed_;
  uint64_t listed_to_ = 0;
  // What has been kept up to date besides the prefixes. Unset while everything is.
  std::optional<std::set<std::string>> referred_;
};

}  // namespace curvecast
