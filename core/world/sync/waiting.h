#pragma once

// Waits that the server and the client share. Nothing that answers a query uses them.

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace curvecast {

// A caller's timeout as a duration that can be added to a clock's reading: from 0 to a year.
[[nodiscard]] inline std::chrono::microseconds BoundedWait(double wait_ms) {
  constexpr double kYearMs = 365 * 86'400'000.0;
  const std::chrono::duration<double, std::milli> wait(wait_ms > 0 ? std::min(wait_ms, kYearMs)
                                                                   : 0);
  return std::chrono::ceil<std::chrono::microseconds>(wait);
}

// Returns false, at once, when `stop` is requested.
inline bool SleepUnlessStopped(const std::stop_token& stop, std::chrono::nanoseconds duration) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  return !sleeper.wait_for(lock, stop, duration, [&] { return stop.stop_requested(); });
}

}  // namespace curvecast
