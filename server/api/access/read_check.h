#pragma once

#include <set>
#include <string>

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/server/api/access/folders.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// Gathers the stored assets that a request would read, and checks them against a token's folders.
// A refusal is kPermissionDenied, and is the same whether or not the asset exists.
class ReadCheck {
 public:
  // `folders` must outlive this, and must not be empty.
  explicit ReadCheck(const Folders& folders) : folders_(folders) {}

  void AddName(const std::string& name);
  // What `spec` refers to.
  void AddReferences(const v1::Asset& spec);
  void Add(const v1::Target& target);
  void Add(const v1::Instance& instance);
  // A prefix within the folders, whose assets are played.
  void AddPlayed(const std::string& prefix) { played_.insert(prefix); }
  // Fails unless the overlay is within the folders. All that its assets refer to must then be
  // readable too, since they make no references that would give a right to it.
  [[nodiscard]] Result<> AddOverlay(std::string_view overlay);

  // A name that is out of reach, or null.
  [[nodiscard]] const std::string* Unreached(const Snapshot& snapshot) const;

  // `snapshot` must have no overlay applied.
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

  const Folders& folders_;
  // The names that only a reference can make readable.
  std::set<std::string> outside_;
  // Names and prefixes within the folders.
  std::set<std::string> inside_;
  std::set<std::string> played_;
  // The names that are read as clocks.
  std::set<std::string> clocks_;
  std::string overlay_;
};

}  // namespace curvecast
