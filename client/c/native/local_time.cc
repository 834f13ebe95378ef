#include <chrono>
#include <ctime>

#include "curvecast/client/c/curvecast.h"

double curvecast_local_ms() {
#ifdef __linux__
  // Unlike std::chrono::steady_clock, this counts the time that the machine spends asleep.
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
#else
  using Milliseconds = std::chrono::duration<double, std::milli>;
  return Milliseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}
