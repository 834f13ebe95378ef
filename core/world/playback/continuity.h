#pragma once

// What takes an asset across an edit without a jump.

#include <optional>

#include "curvecast/core/motion/internal/carry.h"
#include "curvecast/core/world/playback/playback.h"

namespace curvecast {

// Two versions of a timed asset, of one kind. Both must outlive this.
class Crossing {
 public:
  // Nothing unless both are timed, and of one kind.
  [[nodiscard]] static std::optional<Crossing> Of(const Target& was, const Target& is);

  // The phase with which `after` shows the new version where `before` shows the old.
  [[nodiscard]] double KeptPhase(const Playhead& before, const Playhead& after) const;

  // The blend of `blend_ms` that hides what difference remains. If that is 0, it is the one that
  // `before` still has. Neither may have a transform.
  [[nodiscard]] std::optional<internal::Fade> BlendFor(const Playback& before, Playback after,
                                                       double blend_ms) const;

  [[nodiscard]] const TimedAsset& was() const { return *was_; }
  [[nodiscard]] const TimedAsset& is() const { return *is_; }

 private:
  Crossing(const TimedAsset& was, const TimedAsset& is);

  const TimedAsset* was_;
  const TimedAsset* is_;
  std::optional<internal::Carry> carry_;
};

// The phase that a carriage shares with its leader in `snapshot`, as far as that one's entry has
// it.
[[nodiscard]] double LeaderPhase(const Snapshot& snapshot, const Entry& carriage,
                                 const Entry& clock);

// One edit of a stored asset, as each run sees it.
class RunCrossing {
 public:
  // `old` may be null. All three must outlive this.
  RunCrossing(const Entry* old, const Entry& now, const v1::Edit& edit, double effect_ms);

  // The state of a run in which the old version was played by `old_clock` with `old_state`, and the
  // new is by `clock`. The clocks are as they are after the edit. If the edit does not keep places,
  // or is a carriage's, the phase is `given_phase_ms`.
  [[nodiscard]] v1::AssetState StateAfter(const Entry& old_clock, const v1::AssetState& old_state,
                                          const Entry& clock, double given_phase_ms) const;

 private:
  const v1::Edit& edit_;
  bool keeps_place_;
  double effect_ms_;
  std::optional<Crossing> crossing_;
};

}  // namespace curvecast
