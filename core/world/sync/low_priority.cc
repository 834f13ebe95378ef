#include "curvecast/core/world/sync/low_priority.h"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <chrono>
#include <tuple>

#include "curvecast/core/internal/meter.h"

namespace curvecast {

#ifdef __linux__
namespace {

// An offer costs the thread the rest of its turn. If others then keep the core for long, they are
// busy rather than urgent, and more offers would only starve this work. So it makes none for a
// time.
void OfferCore() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kLong(7);
  constexpr int kRestPerWait = 8;
  thread_local Clock::time_point next_offer;
  const Clock::time_point offered = Clock::now();
  if (offered < next_offer) return;
  sched_yield();
  const Clock::time_point back = Clock::now();
  if (back - offered > kLong) next_offer = back + kRestPerWait * (back - offered);
}

}  // namespace
#endif

// Only on Linux do these calls apply to one thread. If one is refused, the work still gets done.
void LowerThreadPriority() {
#ifdef __linux__
  const sched_param no_real_time{};
  // A batch thread that wakes does not push another off its core.
  sched_setscheduler(0, SCHED_BATCH, &no_real_time);
  // This leaves it a tenth of a busy core. SCHED_IDLE would leave so little that reloads stall.
  constexpr int kNiceness = 10;
  std::ignore = nice(kNiceness);
  // Once the kernel has picked it, urgent threads may wait for the next tick, which can be 4 ms
  // away. So it offers its core about every 0.2 ms.
  constexpr uint64_t kStepsBetweenOffers = 2'000;
  internal::PauseEvery(kStepsBetweenOffers, OfferCore);
#endif
}

}  // namespace curvecast
