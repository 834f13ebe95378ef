#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "curvecast/server/catalog/time_source.h"
#include "curvecast/server/store/store.h"

namespace curvecast {

// How long a publish is known by its request id, at least, even if its revision is compacted.
inline constexpr double kRequestIdsKeptMs = 24 * 3'600'000;

// Frees the room of what compactions have forgotten. Its own thread finishes what a restart, a
// backup or a fault has cut short, and drops request ids once they are old enough.
class Reclaimer {
 public:
  // Both must outlive it.
  Reclaimer(Store& store, const TimeSource& clock);

  // Does what can be done now, until `cancelled` says so. Any thread may call it.
  void Run(const std::function<bool()>& cancelled);

 private:
  void KeepRunning(const std::stop_token& stop);

  Store& store_;
  const TimeSource& clock_;
  // The server time of the next run.
  std::atomic<double> due_ms_ = 0;
  std::jthread thread_;
};

}  // namespace curvecast
