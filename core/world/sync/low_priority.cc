#include "curvecast/core/world/sync/low_priority.h"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <tuple>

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
#endif
}

}  // namespace curvecast
