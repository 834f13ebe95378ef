#include "curvecast/core/world/publish/edits.h"

#include <set>

#include <algorithm>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/playback/continuity.h"

namespace curvecast {
namespace {

// Whether all that `asset` is built on, at any depth, has the same spec in both.
bool HasSameParts(const Entry& asset, const Snapshot& a, const Snapshot& b) {
  std::set<std::string_view> met;
  for (std::vector<const Entry*> left = {&asset}; !left.empty();) {
    const Entry& next = *left.back();
    left.pop_back();
    for (const Reference& reference : next.references()) {
      if (reference.kind == v1::Asset::kClock || !met.insert(reference.target).second) continue;
      const EntryPtr& in_a = a.Find(reference.target);
      const EntryPtr& in_b = b.Find(reference.target);
      // An entry that was not put again compiles as it did.
      if (in_a == in_b) continue;
      if (!in_a || !in_b || !SameSpec(in_a->spec(), in_b->spec())) return false;
      left.push_back(in_a.get());
    }
  }
  return true;
}

// The version of a mover whose phases a rollback brings back, or null. One outside the prefix has
// none, unless it and its parts in `snapshot` are as they were.
const Entry* RolledBackTo(const Snapshot& snapshot, const Entry& mover, const EditTerms& terms) {
  if (!terms.earlier) return nullptr;
  const Entry* then = terms.earlier->Find(mover.key()).get();
  if (then == nullptr || !SameSpec(then->spec(), mover.spec())) return nullptr;
  const bool restored =
      IsUnder(mover.key(), terms.prefix) || HasSameParts(mover, *terms.earlier, snapshot);
  return restored ? then : nullptr;
}

double OwnPhase(const Snapshot& clocks, const Entry& mover) {
  const EntryPtr& clock = clocks.Find(mover.clock_name());
  return clock ? StateIn(mover, *clock).phase_ms() : 0;
}

bool KeepsPlace(const Entry* old, const Entry& mover) {
  if (old == nullptr || !old->spec().has_mover() || !old->Compiled()) return false;
  const TimedAsset& was = *(*old->Compiled())->timed();
  const TimedAsset& is = *(*mover.Compiled())->timed();
  // A carriage that is uncoupled had its leader's start, which its own spec need not repeat.
  const bool same_start = was.origin_ms() == is.origin_ms() || !old->leader_name().empty();
  return mover.spec().mover().on_edit() == v1::Mover::KEEP_PLACE && same_start &&
         mover.clock_name() == old->clock_name() && !was.waits_to_play() && !is.waits_to_play();
}

double BlendEndMs(const Entry* old, const Entry& asset, const v1::Edit& edit, double effect_ms) {
  if (old == nullptr || !(asset.spec().has_mover() || asset.spec().has_track())) return 0;
  if (edit.blend_ms() > 0) return effect_ms + edit.blend_ms();
  const double end_ms = std::max(old->edit().blend_end_ms(), EndOf(old->state().blend()));
  return !edit.resets() && end_ms > effect_ms ? end_ms : 0;
}

}  // namespace

bool ResetsPhases(const Snapshot& base, const Entry& asset, const EditTerms& terms) {
  // A carriage is put again whenever its leader is.
  if (!asset.spec().has_mover() || !asset.leader_name().empty()) return false;
  if (terms.restart) return PhaseOrigin(asset) != 0 || OwnPhase(base, asset) != 0;
  const Entry* then = RolledBackTo(base, asset, terms);
  return then != nullptr && (PhaseOrigin(*then) != PhaseOrigin(asset) ||
                             OwnPhase(base, *then) != OwnPhase(base, asset));
}

bool HasEditsInRun(const Snapshot& snapshot, const Entry& clock) {
  bool found = false;
  snapshot.ForEach("", [&](const EntryPtr& entry) {
    found =
        BelongsInRuns(*entry, clock, snapshot.effect_ms()) || !IsAsAuthored(StateIn(*entry, clock));
    return !found;
  });
  return found;
}

void AddEdit(const Step& step, const Entry& asset, const EditTerms& terms,
             v1::StoredAsset& stored) {
  const Entry* old = step.before->Find(asset.key()).get();
  const double effect_ms = step.after->effect_ms();
  v1::Edit edit;
  edit.set_revision(step.after->revision());
  edit.set_blend_ms(terms.blend_ms);
  edit.set_resets(terms.restart || (terms.earlier && IsUnder(asset.key(), terms.prefix)));
  double given_phase_ms = 0;
  if (const EntryPtr& leader = step.after->Find(asset.leader_name())) {
    if (PhaseOrigin(*leader) == 0) edit.set_phases_from(0);
    given_phase_ms = OwnPhase(*step.after, *leader);
  } else if (asset.spec().has_mover()) {
    const Entry* then = terms.restart ? nullptr : RolledBackTo(*step.after, asset, terms);
    if (then != nullptr) {
      edit.set_phases_from(PhaseOrigin(*then));
      edit.set_resets(true);
      given_phase_ms = OwnPhase(*step.after, *then);
    } else if (terms.restart || !KeepsPlace(old, asset)) {
      edit.set_phases_from(0);
    }
  }
  edit.set_blend_end_ms(BlendEndMs(old, asset, edit, effect_ms));

  *stored.mutable_edit() = edit;
  if (!asset.spec().has_mover() && edit.blend_end_ms() == 0) return;
  const Entry& clock = *step.after->Find(asset.clock_name());
  // Its old clock may go in the same publish.
  const auto old_clock = Scene{step.before, step.after}.ClockFor(old != nullptr ? *old : asset);
  const Entry& was_by = *old_clock.value_or(&clock);
  const v1::AssetState& old_state =
      old != nullptr ? StateIn(*old, was_by) : v1::AssetState::default_instance();
  SetStateIn(stored, clock.key(), clock.key(),
             RunCrossing(old, asset, edit, effect_ms)
                 .StateAfter(was_by, old_state, clock, given_phase_ms));
}

}  // namespace curvecast
