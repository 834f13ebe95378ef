#pragma once

#include <functional>
#include <string>

#include "curvecast/core/world/playback/playback.h"

namespace curvecast {

// One pass of a marker.
struct Passing {
  const std::string& name;
  // What the clock read.
  double time_ms;
  // Only for a window of server time.
  double server_ms;
};

struct PassingWindow {
  TimeWindow window;
  // Otherwise it is in the clock's time.
  bool in_server_time;
  // It fails with kResourceExhausted if there are more than `most`, with those `so_far`.
  size_t most;
  size_t so_far;
};

// Hands `visit` the markers that `playback` passes, in order. It allocates nothing for up to 64.
[[nodiscard]] Result<> ForEachPassing(const Playback& playback, const PassingWindow& asked,
                                      const std::function<void(const Passing&)>& visit);

}  // namespace curvecast
