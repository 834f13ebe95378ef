#include "curvecast/core/world/playback/passings.h"
#include "curvecast/core/world/playback/journey.h"

#include <algorithm>

namespace curvecast {

Result<> ForEachPassing(const Playback& playback, const PassingWindow& asked,
                        const std::function<void(const Passing&)>& visit) {
  const internal::ClockLine& clock = playback.head.clock;
  const TimeWindow& window = asked.window;
  // The ends are carried over to the asset's own axis, and markers are compared with them there.
  // Neighbouring windows then share an end to the bit, and no pass falls between or into both.
  const double from_ms = asked.in_server_time ? clock.At(window.from_ms) : window.from_ms;
  const double to_ms = asked.in_server_time ? clock.At(window.to_ms) : window.to_ms;
  const auto pass_at = [&](const std::string& name, double clock_ms) {
    const double time_ms = std::clamp(clock_ms, from_ms, to_ms);
    const double since_ms = clock.rate > 0 ? (time_ms - clock.anchor_time_ms) / clock.rate : 0;
    visit({name, time_ms,
           std::clamp(clock.anchor_server_ms + since_ms, window.from_ms, window.to_ms)});
  };
  if (playback.journey) {
    return playback.journey->ForEachMarker({from_ms, to_ms, window.include_from}, asked.most,
                                           asked.so_far, pass_at);
  }
  const Markers& markers = playback.asset->markers();
  const auto pass = [&](const Firing& firing) {
    pass_at(markers.names[firing.marker], playback.head.ClockMs(firing.time_ms));
  };
  return markers.schedule.ForEach(playback.head.AssetWindow({from_ms, to_ms, window.include_from}),
                                  asked.most, asked.so_far, std::ref(pass));
}

}  // namespace curvecast
