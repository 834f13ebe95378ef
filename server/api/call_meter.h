#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "curvecast/core/internal/meter.h"
#include "curvecast/server/api/pool.h"

namespace curvecast {

// The server's one budget of memory, and the parts of it that some uses are kept to.
struct MemoryBudget {
  explicit MemoryBudget(ServerLimits limits)
      : all(std::make_shared<Pool>(limits, &ServerLimits::memory)),
        queries(std::make_shared<Pool>(limits, &ServerLimits::query_memory)) {
    limits.memory /= 2;
    watches = std::make_shared<Pool>(limits, &ServerLimits::memory);
  }

  std::shared_ptr<Pool> all;
  // What calls hold beyond what their requests account for.
  std::shared_ptr<Pool> queries;
  // The large messages on their way to watchers.
  std::shared_ptr<Pool> watches;
};

// Counts one call's work against its limit and its memory against the budget, and ends the work if
// either runs out or the client has gone.
class CallMeter final : public internal::Meter {
 public:
  // What the call has drawn from the budget.
  struct Draw {
    Pool::Share all;
    Pool::Share part;
  };

  struct Terms {
    const ServerLimits& limits;
    const MemoryBudget& budget;
    // Gives the owner of a Pool::Share. It is asked only by a call that holds much.
    std::function<std::string()> owner;
    // Asked only on the thread that makes the meter.
    std::function<bool()> cancelled;
    Limit work = &ServerLimits::work;
    // What it may hold without drawing on the queries' part.
    size_t accounted_bytes = 0;
  };

  explicit CallMeter(Terms terms) : terms_(std::move(terms)) {}

  // The calling thread's, or null.
  [[nodiscard]] static CallMeter* Current() { return static_cast<CallMeter*>(Meter::Current()); }

  // Returns `work()`, which it meters, or else why it was ended.
  [[nodiscard]] Result<> Run(const std::function<Result<>()>& work);

  // From here on it is bulk work. This also settles what another thread must not ask.
  void BecomeBulk();
  // Terms for another meter of the same call, on a thread that has only Stop to end it.
  [[nodiscard]] Terms TermsForHelper();

  // Hands over the draw for `bytes` of what it holds, which will outlive the call. Null for few.
  // Nothing that it holds later is counted.
  [[nodiscard]] std::unique_ptr<Draw> HandOver(size_t bytes);

 private:
  void CheckWork() override;
  void CheckMemory() override;
  [[nodiscard]] Result<> ResizeDraw(size_t bytes);

  Terms terms_;
  const std::thread::id home_ = std::this_thread::get_id();
  std::unique_ptr<Draw> draw_;
  // The most that it may hold without asking again.
  size_t covered_ = 0;
  // Whether the draw no longer follows what it holds.
  bool closed_ = false;
};

}  // namespace curvecast
