#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "curvecast/core/world/sync/clock_estimator.h"
#include "curvecast/v1/sync.pb.h"

namespace curvecast::c {

// When a link probes, and the server time that comes of it. For one thread at a time.
class LinkClock {
 public:
  // A new socket begins with probes back to back.
  void BeginBurst(double local_ms);

  [[nodiscard]] double next_probe_ms() const { return next_probe_ms_; }

  // The id of a probe that leaves now.
  [[nodiscard]] uint64_t Send(double local_ms);

  // Takes an answer that came at `arrived_ms`. One that was not asked for, or comes twice, is
  // ignored. `now_ms` must not be before any time that was given to Read.
  void Take(const v1::SyncResponse& answer, double arrived_ms, double now_ms);

  [[nodiscard]] std::optional<ClockReading> Read(double local_ms) const;

 private:
  struct Sent {
    uint64_t id = 0;
    double local_ms = 0;
  };

  ClockEstimator estimator_;
  // The last few, by their id. Over a slow or lossy channel, several are on their way.
  std::array<Sent, 32> sent_;
  uint64_t last_id_ = 0;
  int burst_left_ = 0;
  double next_probe_ms_ = 0;
  double relay_error_ms_ = 0;
};

}  // namespace curvecast::c
