#pragma once

#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// A timed asset with all that decides what it shows: its clock, and either its stored phase and
// blend or an instance's start, rate and transform. It points into what it was made from.
class Playback {
 public:
  // The asset as it is published. `state` counts only if `clock` is the asset's own.
  Playback(const TimedAsset& asset, const v1::ClockState& clock, const v1::AssetState& state)
      : asset_(&asset), clock_(&clock), state_(&state) {}

  // The same, with the clock that it has in `scene`. Fails if the asset is not timed.
  [[nodiscard]] static Result<Playback> Of(const Scene& scene, const v1::Asset& spec,
                                           const CompiledAsset& asset, const v1::AssetState& state);

  // An instance of it, whose own target is not looked at. Fails, naming the field, for a bad one.
  [[nodiscard]] static Result<Playback> Of(const Scene& scene, const v1::Asset& spec,
                                           const CompiledAsset& asset,
                                           const v1::Instance& instance);

  [[nodiscard]] const TimedAsset& asset() const { return *asset_; }
  [[nodiscard]] const v1::ClockState& clock() const { return *clock_; }

  // The time on the asset's own axis when the clock reads `clock_ms`. It never falls as that rises.
  [[nodiscard]] double AssetMs(double clock_ms) const;
  // The same for a window. An instance plays nothing before its start.
  [[nodiscard]] TimeWindow AssetWindow(const TimeWindow& clock_window) const;
  // The reverse of AssetMs, to within rounding.
  [[nodiscard]] double ClockMs(double asset_ms) const;

  // Fails if an instance's transform makes it overflow.
  [[nodiscard]] Result<Reading> At(double server_ms, std::optional<Wrap> wrap = {}) const;

 private:
  [[nodiscard]] double rate() const {
    return instance_ != nullptr && instance_->has_rate() ? instance_->rate() : 1;
  }

  const TimedAsset* asset_;
  const v1::ClockState* clock_;
  const v1::AssetState* state_;
  const v1::Instance* instance_ = nullptr;
};

// `state`, or an empty one if `other_clock` is to replace the asset's own: a phase and a blend are
// worked out for that clock's reading, and mean nothing at another.
[[nodiscard]] const v1::AssetState& StateUnder(std::string_view other_clock, const v1::Asset& spec,
                                               const v1::AssetState& state);

}  // namespace curvecast
