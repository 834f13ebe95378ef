#include "curvecast/core/motion/internal/playhead.h"

#include <algorithm>
#include <cmath>

namespace curvecast::internal {

double Playhead::AssetMs(double clock_ms) const {
  if (!instance) return clock_ms + phase_ms;
  return (std::max(0.0, clock_ms - instance->start_ms) * instance->rate + phase_ms) +
         instance->origin_ms;
}

TimeWindow Playhead::AssetWindow(const TimeWindow& clock_window) const {
  const double start_ms = instance ? instance->start_ms : -HUGE_VAL;
  const bool starts = clock_window.from_ms < start_ms && start_ms <= clock_window.to_ms;
  return {AssetMs(clock_window.from_ms), AssetMs(clock_window.to_ms),
          starts || (clock_window.include_from && start_ms <= clock_window.from_ms)};
}

double Playhead::ClockMs(double asset_ms) const {
  if (!instance) return asset_ms - phase_ms;
  const double played_ms = (asset_ms - instance->origin_ms) - phase_ms;
  return instance->start_ms + (instance->rate > 0 ? played_ms / instance->rate : 0);
}

PlainPlayhead Playhead::Plain() const {
  if (instance) return {};
  return {blend ? blend->start_ms + blend->duration_ms : -HUGE_VAL, clock, phase_ms};
}

void Playhead::Finish(ValueForm form, Reading& reading) const {
  if (instance) {
    const bool waits = clock.At(server_ms) < instance->start_ms;
    reading.velocity = waits ? Vec4{} : reading.velocity * instance->rate;
    reading.push = reading.push * instance->rate;
  }
  if (blend) ApplyBlend(form, *blend, server_ms, clock.rate, reading);
  if (instance && instance->transform) ApplyTransform(form, *instance->transform, reading);
}

}  // namespace curvecast::internal
