#include "curvecast/core/world/sync/low_priority.h"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <tuple>

#include "curvecast/core/internal/meter.h"

namespace curvecast {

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
  internal::PauseEvery(kStepsBetweenOffers, [] { sched_yield(); });
#endif
}

}  // namespace curvecast
