#pragma once

// Between the messages that say how an asset is played, and a Playhead.

#include "curvecast/core/motion/internal/playhead.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/commit.pb.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

using internal::Playhead;

[[nodiscard]] inline double EndOf(const v1::Blend& blend) {
  return blend.start_ms() + blend.duration_ms();
}

// Nothing once it has faded.
[[nodiscard]] std::optional<internal::Fade> BlendAt(const v1::Blend& blend, double server_ms);
[[nodiscard]] v1::Blend ToMessage(const internal::Fade& blend, internal::ValueForm form);

// An asset that waits to be played is as an instance that never starts.
[[nodiscard]] Playhead PlayheadOf(const v1::ClockState& clock, const v1::AssetState& state,
                                  const TimedAsset& asset, double server_ms);

// Whether an instance needs a Journey, since its time is not simply a rate times its clock's.
[[nodiscard]] inline bool IsSteered(const v1::Instance& instance) {
  return instance.rate() < 0 || !instance.changes().empty() ||
         instance.start_case() != v1::Instance::START_NOT_SET;
}

// Fails, naming the field, unless `instance` fits `asset`. Its target is not looked at.
[[nodiscard]] Result<> CheckInstance(const TimedAsset& asset, const v1::Instance& instance);

// With the instance's own phase and blend. It must have passed CheckInstance.
[[nodiscard]] Playhead PlayheadOf(const v1::ClockState& clock, const v1::Instance& instance,
                                  const TimedAsset& asset, double server_ms);

}  // namespace curvecast
