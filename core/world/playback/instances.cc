#include "curvecast/core/world/playback/instances.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/playback/continuity.h"
#include "curvecast/core/world/playback/restating.h"

namespace curvecast {
namespace {

bool NeedsRebase(const Snapshot& content, const v1::Instance& instance) {
  return instance.has_revision() && instance.revision() < content.revision() &&
         instance.revision() < LastEdit(content, instance).revision();
}

}  // namespace

Result<v1::Instance> StartInstance(const Scene& scene, const std::string& name) {
  v1::Instance instance;
  instance.mutable_target()->set_name(name);
  const auto playback =
      Target::Find(*scene.content, instance.target()).and_then([&](const Target& target) {
        return Playback::AsAuthored(scene, target);
      });
  if (!playback) return Forward(playback);
  instance.set_clock(scene.clock);
  instance.set_start_ms(playback->ClockMs());
  instance.set_revision(scene.content->revision());
  return instance;
}

const v1::Edit& LastEdit(const Snapshot& snapshot, const v1::Instance& instance) {
  const v1::Target& target = instance.target();
  const v1::Edit* last = &v1::Edit::default_instance();
  const auto consider = [&](const EntryPtr& entry) {
    if (entry && entry->edit().revision() > last->revision()) last = &entry->edit();
  };
  if (target.has_name()) consider(snapshot.Find(target.name()));
  if (target.has_asset()) std::ranges::for_each(snapshot.PartsOf(target.asset()), consider);
  for (const Reference& reference : SwitchReferencesOf(instance))
    consider(snapshot.Find(reference.target));
  return *last;
}

void CarryInstance(const Snapshot& before, const Scene& scene, const v1::Edit& edit,
                   v1::Instance& instance) {
  const auto left = BlendAt(instance.blend(), scene.server_ms);
  const auto was = Target::Find(before, instance.target());
  const auto is = Target::Find(*scene.content, instance.target());
  const auto crossing = was && is ? Crossing::Of(*was, *is) : std::nullopt;
  // A transform moves no place, and may fit only one of the two.
  v1::Instance bare = instance;
  bare.clear_transform();
  bare.clear_blend();
  instance.clear_blend();
  if (!crossing) return;
  const bool keeps_place =
      LeadingSpec(*scene.content, *is).mover().on_edit() != v1::Mover::KEEP_TIMETABLE;
  Scene old_scene = scene;
  // Not owned: it lasts only for this call.
  old_scene.content = SnapshotPtr(SnapshotPtr(), &before);
  auto from = Playback::Of(IsSteered(bare) ? old_scene : scene, *was, bare);
  if (from && from->journey && keeps_place) {
    auto restated = Restated(bare, {before, *was}, {*scene.content, *is}, from->ClockMs());
    if (!restated) return;
    bare = std::move(*restated);
    *instance.mutable_changes() = bare.changes();
    if (bare.has_from_ms()) instance.set_from_ms(bare.from_ms());
  }
  auto to = Playback::Of(scene, *is, bare);
  if (!from || !to) return;
  from->head.blend = left;

  if (keeps_place && !to->journey) to->head.phase_ms = crossing->KeptPhase(from->head, to->head);
  instance.set_phase_ms(to->head.phase_ms);
  if (edit.resets() && edit.blend_ms() == 0) return;
  if (const auto blend = crossing->BlendFor(*from, *to, edit.blend_ms()))
    *instance.mutable_blend() = ToMessage(*blend, crossing->is().form());
}

Result<std::vector<Step>> InstancePlayer::EditsOf(const Snapshot& content,
                                                  const v1::Instance& instance) {
  std::vector<Step> edits;
  for (const Snapshot* later = &content; NeedsRebase(*later, instance);) {
    const uint64_t revision = LastEdit(*later, instance).revision();
    const auto known = steps_.find(revision);
    auto step = known != steps_.end() ? known->second : history_.StepTo(revision);
    if (!step && step.error().code != ErrorCode::kOutOfRange) return Forward(step);
    if (!step || edits.size() == kMostPastEdits) {
      return Fail(ErrorCode::kOutOfRange,
                  "revision: the instance is from revision {}, and the edit at revision {} is too "
                  "far back; rebase it sooner",
                  instance.revision(), revision);
    }
    if (history_.archive != nullptr && steps_.size() < kMostPastEdits)
      steps_.emplace(revision, *step);
    later = edits.emplace_back(std::move(*step)).before.get();
  }
  return edits;
}

Result<v1::Instance> InstancePlayer::Rebase(const Scene& scene, const Target& target,
                                            const v1::Instance& instance) {
  auto edits = EditsOf(*scene.content, instance);
  if (!edits) return Forward(edits, "instance of " + AssetLabel(target.spec->name()));
  v1::Instance rebased = instance;
  const size_t items = 2 * CompiledItems(target);
  for (; !edits->empty(); edits->pop_back()) {
    const Step& step = edits->back();
    const Scene then{step.after, step.after, step.after->effect_ms(), scene.clock};
    CarryInstance(*step.before, then, LastEdit(*step.after, instance), rebased);
    work_ += 1 + items;
    // What has been compiled stays for the next instance only while that is little.
    constexpr size_t kMostKeptBytes = 96 << 20;
    const internal::Meter* meter = internal::Meter::Current();
    if (meter != nullptr && meter->held() > kMostKeptBytes) steps_.clear();
  }
  rebased.set_revision(std::max(instance.revision(), scene.content->revision()));
  if (auto playable = Playback::Of(scene, target, rebased); !playable) return Forward(playable);
  return rebased;
}

Result<Playback> InstancePlayer::Play(const Scene& scene, const Target& target,
                                      const v1::Instance& instance) {
  if (!NeedsRebase(*scene.content, instance)) return Playback::Of(scene, target, instance);
  return Rebase(scene, target, instance).and_then([&](const v1::Instance& rebased) {
    return Playback::Of(scene, target, rebased);
  });
}

}  // namespace curvecast
