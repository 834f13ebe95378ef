#pragma once

#include <optional>

#include "curvecast/core/result.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

// Decides where each watch of a replica starts, and when a node is no longer worth listening to.
// Times are those of any steady clock. For one thread at a time.
class Resumption {
 public:
  // `request` has the watcher's prefixes, name and id.
  Resumption(v1::WatchRequest request, double history_ms, bool has_several_nodes);

  // The request for the next watch, where `cursor` is the mirror's.
  [[nodiscard]] const v1::WatchRequest& Begin(const std::optional<v1::Cursor>& cursor,
                                              double local_ms);

  // Notes a message's `settled_ms`. Fails if the watch should move to another node.
  [[nodiscard]] Result<> Settled(double settled_ms, double local_ms);

  // Notes why a watch has ended.
  void Ended(const Error& error);

 private:
  v1::WatchRequest request_;
  double history_ms_;
  bool has_several_nodes_;
  bool needs_snapshot_ = true;
  double settled_ms_ = 0;
  double progressed_ms_ = 0;
};

}  // namespace curvecast
