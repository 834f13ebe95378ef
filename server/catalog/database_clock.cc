#include "curvecast/server/catalog/database_clock.h"

#include <chrono>
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {

Result<std::unique_ptr<DatabaseClock>> DatabaseClock::Start(SharedStore& store,
                                                            std::function<double()> uptime_ms) {
  // This call pays for the connection, and would make a poor probe.
  if (auto reached = store.ReadTimeMs(); !reached) return Forward(reached);
  std::unique_ptr<DatabaseClock> clock(new DatabaseClock(store, std::move(uptime_ms)));
  constexpr int kFirstProbes = 4 * ClockEstimator::kProbesToSync;
  for (int i = 0; i < kFirstProbes; ++i) {
    if (auto probed = clock->Probe(); !probed) return Forward(probed);
  }
  if (!clock->estimator_.Read(clock->uptime_ms_())) {
    return Fail(ErrorCode::kUnavailable, "the database's clock gives no usable time");
  }
  clock->prober_ = std::jthread(std::bind_front(&DatabaseClock::KeepProbing, clock.get()));
  return clock;
}

ClockReading DatabaseClock::Read() const {
  // The uptime is read under the lock, so that the estimator sees it in order.
  const std::lock_guard lock(mutex_);
  return *estimator_.Read(uptime_ms_());
}

Result<> DatabaseClock::Probe() {
  const double sent_ms = uptime_ms_();
  const auto database_ms = store_.ReadTimeMs();
  const double returned_ms = uptime_ms_();
  if (!database_ms) return Forward(database_ms);
  const std::lock_guard lock(mutex_);
  estimator_.Add({sent_ms, *database_ms, *database_ms, returned_ms}, uptime_ms_());
  return {};
}

void DatabaseClock::KeepProbing(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kProbeEvery(250);
  while (SleepUnlessStopped(stop, kProbeEvery)) {
    std::ignore = Probe();  // The catalog reports a database that is away.
  }
}

}  // namespace curvecast
