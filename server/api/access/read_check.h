#pragma once

#include <set>
#include <string>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/core/world/sync/scope.h"
#include "curvecast/server/api/access/tokens.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// Gathers the stored assets that a request would read, and checks them against a limited grant.
// A refusal is kPermissionDenied, and is the same whether or not the asset exists.
class ReadCheck {
 public:
  // `grant` must outlive this.
  explicit ReadCheck(const Grant& grant) : grant_(grant), scope_({grant.prefix}) {}

  void AddName(const std::string& name);
  // What `spec` refers to.
  void AddReferences(const v1::Asset& spec);
  void Add(const v1::Target& target);
  void Add(const v1::Instance& instance);
  // A prefix within the grant's, whose assets are played.
  void AddPlayed(const std::string& prefix) { played_.insert(prefix); }

  [[nodiscard]] Result<> At(const Snapshot& snapshot) const;

  // At the revision that History::Choose gives.
  [[nodiscard]] Result<> AtChosen(const History& history, const v1::Moment& moment);
  // At the revisions that History::SceneAt gives, and at those after them up to `until_ms`.
  // More than `most` of those are kResourceExhausted.
  [[nodiscard]] Result<> InScenes(const History& history, const v1::Moment& moment,
                                  double until_ms = -HUGE_VAL, size_t most = 0);

 private:
  void AddClock(const std::string& name);
  // The clocks that were named, and unless they are `overridden`, those that the assets play by.
  [[nodiscard]] ReadCheck ClocksIn(const Snapshot& content, bool overridden) const;

  const Grant& grant_;
  Scope scope_;
  // The names that only a reference can make readable.
  std::set<std::string> outside_;
  // Names and prefixes within the grant's.
  std::set<std::string> inside_;
  std::set<std::string> played_;
  // The names that are read as clocks.
  std::set<std::string> clocks_;
};

}  // namespace curvecast
