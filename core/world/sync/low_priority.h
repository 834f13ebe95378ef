#pragma once

#include <cstddef>
#include <future>
#include <utility>

namespace curvecast {

// Compiling assets of this many encoded bytes takes milliseconds, which is worth a thread.
inline constexpr size_t kLargeCompileBytes = 16 << 10;

// Makes the calling thread, and the threads that it starts, give way to all others. There is no
// way back, so the thread must be the caller's own.
void LowerThreadPriority();

#ifdef CURVECAST_NO_THREADS

template <typename Work>
auto AtLowPriorityIf(bool /*large*/, Work work) {
  return work();
}

#else

// Starts `work` on a new thread of low priority. The future waits for it when destroyed.
//
// On a busy machine the thread may stand still for long, so `work` must take no lock that urgent
// work needs. That rules out calling gRPC, whose waiting threads poll the sockets for each other.
template <typename Work>
[[nodiscard]] auto StartAtLowPriority(Work work) {
  return std::async(std::launch::async, [run = std::move(work)] {
    LowerThreadPriority();
    return run();
  });
}

// Returns `work()`. If it is `large`, it runs at low priority while the caller waits.
template <typename Work>
auto AtLowPriorityIf(bool large, Work work) {
  return large ? StartAtLowPriority(std::move(work)).get() : work();
}

#endif

}  // namespace curvecast
