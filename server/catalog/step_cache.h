#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

// The messages that bring watchers to the newest revision. Those with the same prefixes get the
// same one, and making it costs about as much as sending it. Any thread may call it.
class StepCache {
 public:
  using Prefixes = std::vector<std::string>;

  // Null if there is none for the step to `to`.
  [[nodiscard]] std::shared_ptr<const v1::WatchResponse> Find(const SnapshotPtr& to,
                                                              const Prefixes& prefixes) const;

  // Keeps `piece` if it is a whole step and a small one, in place of all steps to other revisions.
  void Offer(const SnapshotPtr& to, const Prefixes& prefixes, const v1::WatchResponse& piece);

 private:
  mutable std::mutex mutex_;
  std::weak_ptr<const Snapshot> to_;
  std::map<Prefixes, std::shared_ptr<const v1::WatchResponse>> steps_;
};

}  // namespace curvecast
