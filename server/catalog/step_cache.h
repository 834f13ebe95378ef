#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

// The messages that bring watchers to the newest revision. Those who ask for the same get the
// same one, and making it costs about as much as sending it. Any thread may call it.
class StepCache {
 public:
  // The prefixes, whether runs are sent, the overlay, and whether patches are sent.
  using Key = std::tuple<std::vector<std::string>, bool, std::string, bool>;

  // Null if there is none for the step to `to`.
  [[nodiscard]] std::shared_ptr<const v1::WatchResponse> Find(const SnapshotPtr& to,
                                                              const Key& key) const;

  // Keeps `piece` if it is a whole step and a small one, in place of all steps to other revisions.
  void Offer(const SnapshotPtr& to, const Key& key, const v1::WatchResponse& piece);

 private:
  mutable std::mutex mutex_;
  std::weak_ptr<const Snapshot> to_;
  std::map<Key, std::shared_ptr<const v1::WatchResponse>> steps_;
};

}  // namespace curvecast
