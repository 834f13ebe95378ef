#pragma once

#include <limits>

namespace curvecast::internal {

// A clock between two of its changes.
struct ClockLine {
  double anchor_server_ms = 0;
  double anchor_time_ms = 0;
  // 0 while it is paused.
  double rate = 1;

  [[nodiscard]] double At(double server_ms) const {
    return anchor_time_ms + (server_ms - anchor_server_ms) * rate;
  }
};

// All that is left of a Playhead once it has no blend, if it is not an instance's.
struct PlainPlayhead {
  // Not a number if that is never so.
  double from_server_ms = std::numeric_limits<double>::quiet_NaN();
  ClockLine clock;
  double phase_ms = 0;

  [[nodiscard]] bool Serves(double server_ms) const { return server_ms >= from_server_ms; }
  [[nodiscard]] double AssetMs(double server_ms) const { return clock.At(server_ms) + phase_ms; }
};

}  // namespace curvecast::internal
