#include "curvecast/server/catalog/reclaimer.h"

#include <spdlog/spdlog.h>

#include <chrono>

#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {

Reclaimer::Reclaimer(Store& store, const TimeSource& clock)
    : store_(store), clock_(clock), thread_(std::bind_front(&Reclaimer::KeepRunning, this)) {}

void Reclaimer::Run(const std::function<bool()>& cancelled) {
  constexpr double kEveryMs = 3'600'000;
  const double now_ms = clock_.NowMs();
  due_ms_ = now_ms + kEveryMs;
  const Result<> done = store_.Reclaim(now_ms - kRequestIdsKeptMs, cancelled);
  if (done) return;
  due_ms_ = 0;
  spdlog::info("the room of compacted revisions will be freed later: {}", done.error().message);
}

void Reclaimer::KeepRunning(const std::stop_token& stop) {
  constexpr std::chrono::seconds kRetryEvery(10);
  while (SleepUnlessStopped(stop, kRetryEvery)) {
    if (clock_.NowMs() >= due_ms_) Run([&] { return stop.stop_requested(); });
  }
}

}  // namespace curvecast
