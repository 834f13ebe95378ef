#pragma once

#include <set>
#include <string>
#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// A commit or a snapshot on its way to a watcher. The entries are shared with the catalog.
struct Delivery {
  bool snapshot = false;
  // Has the deletes, but no puts or changes.
  v1::Commit header;
  std::vector<EntryPtr> puts;
};

// An empty commit for this revision.
[[nodiscard]] v1::Commit BareHeader(const Snapshot& snapshot);

// The part of the catalog that a watcher follows: the assets under its prefixes, all that those
// refer to, and the clock "main".
class Scope {
 public:
  // No prefix means everything.
  explicit Scope(std::vector<std::string> prefixes);

  // What is in scope at one revision.
  [[nodiscard]] Delivery Everything(const Snapshot& snapshot) const;

  // What turns that for `before` into that for `after`, the next revision that touches it or any
  // before that. The cost follows the
  // commit's size.
  [[nodiscard]] Delivery Difference(const Snapshot& before, const Snapshot& after) const;

  // Whether the step changes anything in scope.
  [[nodiscard]] bool Touches(const Snapshot& before, const Snapshot& after) const;

  // The names that are in scope only because something refers to them.
  [[nodiscard]] std::set<std::string> ReachedByReference(const Snapshot& snapshot) const;

  // In order, with no slash at the end.
  [[nodiscard]] const std::vector<std::string>& prefixes() const { return prefixes_; }
  [[nodiscard]] bool IsUnderAPrefix(std::string_view name) const;

  // Whether an asset of this name is in scope, or would be if it existed.
  [[nodiscard]] bool Reaches(const Snapshot& snapshot, const std::string& name) const;

 private:
  std::vector<std::string> prefixes_;
};

}  // namespace curvecast
