#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>

namespace curvecast {

// The least that another machine's clock should read by now, going by its earlier readings. Any
// thread may call it.
class TimeFloor {
 public:
  // `reading_ms` has just arrived.
  void Raise(double reading_ms) {
    const std::lock_guard lock(mutex_);
    offset_ms_ = std::max(offset_ms_, reading_ms - SlowMs());
  }

  [[nodiscard]] double Now() const {
    const std::lock_guard lock(mutex_);
    return offset_ms_ + SlowMs();
  }

 private:
  // Slower than any working clock, so that the floor never pushes one forward.
  [[nodiscard]] double SlowMs() const {
    using Milliseconds = std::chrono::duration<double, std::milli>;
    return 0.999 * Milliseconds(std::chrono::steady_clock::now() - start_).count();
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  double offset_ms_ = 0;
};

}  // namespace curvecast
