#include "curvecast/core/tracks/internal/key_checks.h"

namespace curvecast::internal {

Result<> CheckKeyTiming(std::size_t i, double time_ms, double previous_ms, double first_ms,
                        Interp interp, Ease ease) {
  if (!std::isfinite(time_ms)) {
    return InvalidArgument("keys[{}].time_ms: must be finite, got {}", i, time_ms);
  }
  if (time_ms < previous_ms) {
    return InvalidArgument("keys[{}].time_ms: must not be before the previous key's {}, got {}", i,
                           previous_ms, time_ms);
  }
  if (!std::isfinite(time_ms - first_ms)) {
    return InvalidArgument(
        "keys[{}].time_ms: the time since the first key's {} must not overflow, got {}", i,
        first_ms, time_ms);
  }
  if (interp < Interp::kLinear || interp > Interp::kHermite) {
    return InvalidArgument("keys[{}].interp: must be a known interpolation, got number {}", i,
                           static_cast<int>(interp));
  }
  const int ease_number = static_cast<int>(ease);
  if (interp == Interp::kEased && (ease_number < 0 || ease_number >= kEaseCount)) {
    return InvalidArgument("keys[{}].ease: must be a known easing, got number {}", i, ease_number);
  }
  return {};
}

}  // namespace curvecast::internal
