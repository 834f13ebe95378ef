#include "curvecast/core/world/playback/continuity.h"

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/playback/placement.h"
#include "curvecast/core/world/playback/playback.h"

namespace curvecast {
namespace {

// The phase that keeps a mover's lap, and its place in the lap.
double KeptPhase(const Entry& old, const Playback& before, const TimedAsset& asset,
                 double server_ms) {
  const internal::Pacing from = before.asset().pacing();
  const internal::Pacing to = asset.pacing();
  const double clock_ms = ReadClock(before.clock(), server_ms);
  const double old_ms = before.AssetMs(clock_ms);
  if (from == to || old_ms <= before.asset().origin_ms()) return old.state().phase_ms();
  const double new_ms = internal::CarryOver(from, to, old_ms);
  // One that is over either way needs none, and is then as authored when its clock is set back.
  return internal::HasEnded(to, new_ms) && internal::HasEnded(to, clock_ms) ? 0 : new_ms - clock_ms;
}

}  // namespace

v1::AssetState CarryOn(const Entry& old, const Entry& entry, const Scene& scene,
                       const Continuity& continuity) {
  v1::AssetState state;
  const v1::Asset& spec = entry.spec();
  const bool fading = IsFading(old.state().blend(), scene.server_ms);
  const bool wanted = spec.has_mover() || (spec.has_track() && (continuity.blend_ms > 0 || fading));
  if (!wanted || old.spec().kind_case() != spec.kind_case() || !old.Compiled()) return state;
  const auto before = Playback::Of(scene, old.spec(), **old.Compiled(), old.state());
  // This one points to `state`, and so follows it.
  const auto after = Playback::Of(scene, spec, **entry.Compiled(), state);
  if (!before || !after) return state;
  const TimedAsset& asset = after->asset();

  const bool same_start = spec.mover().start_ms() == old.spec().mover().start_ms() &&
                          ClockOf(spec) == ClockOf(old.spec());
  if (spec.has_mover() && same_start && !continuity.restart) {
    state.set_phase_ms(KeptPhase(old, *before, asset, scene.server_ms));
  }
  const bool same_shape = asset.dimensions() == before->asset().dimensions() &&
                          asset.is_rotation() == before->asset().is_rotation();
  if (continuity.blend_ms > 0 && same_shape) {
    auto blend = BlendBetween(asset, *before->At(scene.server_ms), *after->At(scene.server_ms),
                              scene.server_ms, continuity.blend_ms);
    if (blend) *state.mutable_blend() = std::move(*blend);
  } else if (fading && same_shape && !continuity.restart) {
    *state.mutable_blend() = old.state().blend();
  }
  return state;
}

}  // namespace curvecast
