#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/core/world/sync/mirror.h"

namespace curvecast::c {

// The updates that the host has not taken. It is bounded, since a host need not take any.
class UpdateQueue {
 public:
  // Any thread may call this.
  void Add(const Update& update);

  // For one thread at a time. Its pointers are good until the next call.
  [[nodiscard]] curvecast_update Next();

 private:
  std::mutex mutex_;
  std::deque<Update> waiting_;
  size_t waiting_changes_ = 0;
  uint32_t missed_ = 0;

  Update taken_;
  std::vector<curvecast_change> changes_;
  std::vector<const char*> problems_;
};

}  // namespace curvecast::c
