#pragma once

// What a blend and an instance's transform do to a reading.

#include <optional>

#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/commit.pb.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// The blend that makes `asset`'s reading `now` into `before` at `start_ms`. Nothing if they are the
// same, or too far apart for a double.
[[nodiscard]] std::optional<v1::Blend> BlendBetween(const TimedAsset& asset, const Reading& before,
                                                    const Reading& now, double start_ms,
                                                    double duration_ms);

[[nodiscard]] inline bool IsFading(const v1::Blend& blend, double server_ms) {
  return server_ms < blend.start_ms() + blend.duration_ms();
}

// Adds what is left of `blend` at `server_ms`. Velocity is per second of a clock that runs at
// `clock_rate`, so while that stands still, the fading is left out of it.
void ApplyBlend(const TimedAsset& asset, const v1::Blend& blend, double server_ms,
                double clock_rate, Reading& reading);

// Fails, naming the field, unless `transform` fits `asset`.
[[nodiscard]] Result<> CheckTransform(const TimedAsset& asset, const v1::Transform& transform);

// The transform must have passed CheckTransform.
void ApplyTransform(const TimedAsset& asset, const v1::Transform& transform, Reading& reading);

}  // namespace curvecast
