#include "curvecast/core/world/playback/continuity.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/motion/internal/crossing.h"

namespace curvecast {

std::optional<Crossing> Crossing::Of(const Target& was, const Target& is) {
  if (was.spec->kind_case() != is.spec->kind_case() || is.asset->timed() == nullptr)
    return std::nullopt;
  return Crossing(*was.asset->timed(), *is.asset->timed());
}

Crossing::Crossing(const TimedAsset& was, const TimedAsset& is) : was_(&was), is_(&is) {
  if (is.course() != nullptr) carry_.emplace(*was.course(), *is.course());
}

double Crossing::KeptPhase(const Playhead& before, const Playhead& after) const {
  internal::Spend(20);
  return carry_ ? internal::KeptPhase(*carry_, before, after)
                : internal::KeptPhase(was_->pacing(), is_->pacing(), before, after);
}

std::optional<internal::Fade> Crossing::BlendFor(const Playback& before, Playback after,
                                                 double blend_ms) const {
  if (was_->form() != is_->form()) return std::nullopt;
  if (blend_ms == 0) return before.head.blend;
  if (!is_->columns().Has(v1::Samples::VELOCITY)) return std::nullopt;
  after.head.blend.reset();
  const auto old = before.Read();
  const auto now = after.Read();
  if (!old || !now) return std::nullopt;
  return internal::BlendBetween(is_->form(), *old, *now, after.head.server_ms, blend_ms);
}

double LeaderPhase(const Snapshot& snapshot, const Entry& carriage, const Entry& clock) {
  const EntryPtr& leader = snapshot.Find(carriage.leader_name());
  return leader ? StateIn(*leader, clock).phase_ms() : 0;
}

RunCrossing::RunCrossing(const Entry* old, const Entry& now, const v1::Edit& edit, double effect_ms)
    : edit_(edit),
      keeps_place_(now.spec().has_mover() && now.leader_name().empty() && !edit.has_phases_from()),
      effect_ms_(effect_ms) {
  if (old == nullptr) return;
  const auto was = Target::Of(*old);
  const auto is = Target::Of(now);
  if (!was || !is) return;
  if (const auto crossing = Crossing::Of(*was, *is)) crossing_.emplace(*crossing);
}

v1::AssetState RunCrossing::StateAfter(const Entry& old_clock, const v1::AssetState& old_state,
                                       const Entry& clock, double given_phase_ms) const {
  v1::AssetState state;
  if (!BeganBefore(clock, edit_.revision())) return state;
  state.set_phase_ms(given_phase_ms);
  if (!crossing_) return state;

  Playhead before = PlayheadOf(old_clock.state().clock(), old_state, crossing_->was(), effect_ms_);
  Playhead after = PlayheadOf(clock.state().clock(), old_state, crossing_->is(), effect_ms_);
  after.phase_ms = keeps_place_ ? crossing_->KeptPhase(before, after) : given_phase_ms;
  // One that is over either way is on its timetable.
  if (keeps_place_) {
    const internal::Itinerary& itinerary = crossing_->is().course()->itinerary;
    if (itinerary.At(after.AssetMs()).done && itinerary.At(after.clock.At(effect_ms_)).done)
      after.phase_ms = 0;
  }
  state.set_phase_ms(after.phase_ms);
  if (edit_.resets() && edit_.blend_ms() == 0) return state;
  if (const auto blend = crossing_->BlendFor({&crossing_->was(), before}, {&crossing_->is(), after},
                                             edit_.blend_ms()))
    *state.mutable_blend() = ToMessage(*blend, crossing_->is().form());
  return state;
}

}  // namespace curvecast
