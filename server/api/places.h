#pragma once

#include <atomic>
#include <cstddef>

#include "curvecast/server/api/at_exit.h"
#include "curvecast/server/api/server_limits.h"

namespace curvecast {

// Keeps the calls of one kind that run at once within a limit. Any thread may call it.
class Places {
 public:
  // `limits` must outlive this.
  Places(const ServerLimits& limits, Limit limit) : limits_(limits), limit_(limit) {}

  // Returns `work()`, or fails at once with kResourceExhausted if every place is taken.
  template <typename Work>
  [[nodiscard]] auto Run(const Work& work) -> decltype(work()) {
    size_t taken = taken_;
    do {
      if (auto free = CheckLimit(limits_, limit_, taken + 1); !free) return Forward(free);
    } while (!taken_.compare_exchange_weak(taken, taken + 1));
    const AtExit leave{[this] { --taken_; }};
    return work();
  }

  [[nodiscard]] size_t taken() const { return taken_; }

 private:
  const ServerLimits& limits_;
  Limit limit_;
  std::atomic<size_t> taken_ = 0;
};

}  // namespace curvecast
