#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "curvecast/core/world/sync/clock_estimator.h"
#include "curvecast/server/catalog/time_source.h"
#include "curvecast/server/store/shared_store.h"

namespace curvecast {

// Server time on one of several nodes. It follows the database's clock as a client follows the
// server's, and keeps running while the database is away.
class DatabaseClock final : public TimeSource {
 public:
  // Returns once it has the time. `store` must outlive it. `uptime_ms` is a monotonic clock.
  [[nodiscard]] static Result<std::unique_ptr<DatabaseClock>> Start(
      SharedStore& store, std::function<double()> uptime_ms);

  [[nodiscard]] double NowMs() const override { return Read().server_ms; }
  [[nodiscard]] double ErrorMs() const override { return Read().error_ms; }

 private:
  DatabaseClock(SharedStore& store, std::function<double()> uptime_ms)
      : store_(store), uptime_ms_(std::move(uptime_ms)) {}

  [[nodiscard]] ClockReading Read() const;
  [[nodiscard]] Result<> Probe();
  void KeepProbing(const std::stop_token& stop);

  SharedStore& store_;
  std::function<double()> uptime_ms_;
  mutable std::mutex mutex_;
  ClockEstimator estimator_;
  std::jthread prober_;
};

}  // namespace curvecast
