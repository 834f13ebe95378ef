#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <stop_token>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/sync/low_priority.h"

namespace curvecast {

// How often a call that waits for bulk work looks whether its client has gone.
inline constexpr std::chrono::milliseconds kAskCancelledEvery(20);

// Where GCC 12 barely optimises, it warns wrongly of a std::stop_source that is made in line.
[[nodiscard]] std::stop_source NewStopSource();

// Returns `work(stop)`, which runs at low priority, on the caller's meter. The calling thread
// waits, and requests the stop once `cancelled`, which no other thread is given, says so.
template <typename Work>
auto RunCancellable(const std::function<bool()>& cancelled, const Work& work) {
  std::stop_source stop = NewStopSource();
  internal::Meter* const meter = internal::Meter::Current();
  auto done = StartAtLowPriority([&] {
    const internal::MeterScope metered(meter);
    return work(stop.get_token());
  });
  while (done.wait_for(kAskCancelledEvery) != std::future_status::ready) {
    if (!cancelled()) continue;
    stop.request_stop();
    if (meter != nullptr) meter->Stop();
  }
  return done.get();
}

}  // namespace curvecast
