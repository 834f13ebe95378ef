#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "curvecast/client/client.h"
#include "curvecast/core/world/sync/clock_estimator.h"
#include "curvecast/v1/probe.pb.h"

namespace curvecast {

// Server time on this machine. A thread of its own probes the server four times a second, over a
// connection of its own, so that probes never queue behind other traffic. It reconnects by itself,
// and keeps running while the server is away. Any thread may use it. See docs/time.md.
class SyncedClock {
 public:
  // Returns at once. `fill_report` is called on the clock's thread before each probe. It may call
  // Read, even before this constructor has returned. If the probe before failed, the request has
  // that one's `late`.
  explicit SyncedClock(ClientOptions options,
                       std::function<void(v1::ProbeRequest&)> fill_report = nullptr);
  SyncedClock(const SyncedClock&) = delete;
  SyncedClock& operator=(const SyncedClock&) = delete;

  // Cancels a probe that is under way, so it does not wait for the server.
  ~SyncedClock();

  // Nothing until the first few probes have returned, and always something after that. Never waits
  // for the network. Never less than an earlier reading, on whichever thread that was taken.
  [[nodiscard]] std::optional<ClockReading> Read() const;

  // Waits until Read gives a reading. Fails with the reason if `timeout_ms` passes first, and at
  // once if the server refuses.
  [[nodiscard]] Result<> WaitUntilReady(double timeout_ms) const;

 private:
  class Prober;
  std::unique_ptr<Prober> prober_;
};

}  // namespace curvecast
