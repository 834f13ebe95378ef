#pragma once

#include <optional>

#include "curvecast/core/motion/event_schedule.h"
#include "curvecast/core/motion/internal/clock_line.h"
#include "curvecast/core/motion/internal/placement.h"

namespace curvecast::internal {

// All that lies between an instant of server time and what an animation shows then. Everything
// that plays an asset does so through this.
struct Playhead {
  // What an instance has of its own.
  struct Instance {
    double start_ms = 0;
    double rate = 1;
    // The time that it plays at its start.
    double origin_ms = 0;
    std::optional<Transform> transform;
  };

  double server_ms = 0;
  ClockLine clock;
  double phase_ms = 0;
  // Set only while it fades.
  std::optional<Fade> blend;
  std::optional<Instance> instance;

  // The time on the animation's own axis when the clock reads `clock_ms`. It never falls as that
  // rises.
  [[nodiscard]] double AssetMs(double clock_ms) const;
  // The same at `server_ms`.
  [[nodiscard]] double AssetMs() const { return AssetMs(clock.At(server_ms)); }
  // The same for a window. An instance plays nothing before its start.
  [[nodiscard]] TimeWindow AssetWindow(const TimeWindow& clock_window) const;
  // The reverse of AssetMs, to within rounding.
  [[nodiscard]] double ClockMs(double asset_ms) const;

  // Whether Finish changes nothing.
  [[nodiscard]] bool IsPlain() const { return !blend && !instance; }
  // The same playhead at the instants when that is so. It must have been made before any blend
  // ends.
  [[nodiscard]] PlainPlayhead Plain() const;
  // Turns the animation's reading at AssetMs() into what is shown.
  void Finish(ValueForm form, Reading& reading) const;
};

}  // namespace curvecast::internal
