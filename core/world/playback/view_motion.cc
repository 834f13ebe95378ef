// The part of View that plays tracks, frame tracks, movers and instances.

#include <algorithm>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/world/assets/sequence_asset.h"
#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/view.h"

namespace curvecast {
namespace {

// The type of a shortcut to a track is its dimensions, and of one to a mover those negated.
constexpr int kSequenceShortcut = 5;

Result<Reading> ReadInstance(const internal::ViewState& view, const v1::Instance& instance,
                             std::string_view kind, int dimensions) {
  const auto target = Target::Find(*view.scene.content, instance.target());
  if (!target) return Forward(target);
  const CompiledAsset& asset = *target->asset;
  if (asset.kind() != kind || asset.dimensions() != dimensions) {
    return InvalidArgument("{}: is a {}D {}, not a {}D {}", AssetLabel(target->spec->name()),
                           asset.dimensions(), asset.kind(), dimensions, kind);
  }
  return InstancePlayer(view.history)
      .Play(view.scene, *target, instance)
      .and_then([](const Playback& playback) { return playback.Read(); });
}

// `instance` is null for the dolly as it is published.
Result<Shot> ShootTarget(const internal::ViewState& view, const v1::Target& named,
                         const v1::Instance* instance, const std::optional<Vec3>& look_at) {
  const auto target = Target::Find(*view.scene.content, named);
  if (!target) return Forward(target);
  if (!target->spec->has_dolly()) {
    return InvalidArgument("{}: is a {}, not a dolly", AssetLabel(target->spec->name()),
                           target->asset->kind());
  }
  if (look_at && !(internal::Magnitude(*look_at) <= 1e300))
    return InvalidArgument("look_at: must be finite");
  const auto playback = instance != nullptr
                            ? InstancePlayer(view.history).Play(view.scene, *target, *instance)
                            : Playback::Of(view.history, view.scene, *target);
  return playback.and_then([&](const Playback& played) { return played.Shoot(look_at); });
}

FrameSample ToFrame(const Reading& reading) {
  return {static_cast<int>(reading.position[0]), reading.done};
}

template <BuiltInPoint T>
T ToValue(const Reading& reading) {
  return Narrow<T>(reading.position);
}

}  // namespace

auto View::Play(const Handle& bound, auto at, auto narrow) const {
  const auto& timed = static_cast<const TimedAsset&>(*bound.asset_);
  const Playhead head = PlayheadOf(*bound.clock_, *bound.state_, timed, state_->scene.server_ms);
  // Only an instance can fail to play.
  return head.IsPlain() ? at(head.AssetMs()) : narrow(*Playback{&timed, head}.Read());
}

void View::LeaveShortcut(Handle& bound, const void* animation, int type) const {
  const Playhead head = PlayheadOf(*bound.clock_, *bound.state_, *bound.asset_->timed(), -HUGE_VAL);
  const bool on_view_clock = bound.clock_ == state_->clock && head.IsPlain() && head.phase_ms == 0;
  bound.shortcut_ = {animation, type, on_view_clock ? type : 0, head.Plain()};
}

inline bool View::HasShortcut(const Handle& handle, int type) const {
  return handle.shortcut_.type == type && handle.shortcut_.head.Serves(state_->scene.server_ms) &&
         IsBound(handle);
}

inline double View::ShortcutMs(const Handle& handle) const {
  return handle.shortcut_.head.AssetMs(state_->scene.server_ms);
}

template <BuiltInPoint T>
bool View::NextValue(Handle& track, T& value) const {
  if (track.shortcut_.type_on_view_clock == kDimensions<T> && IsBound(track)) [[likely]]
    return track.shortcut_.cursor.Sample(state_->clock_ms, value);
  return HasShortcut(track, kDimensions<T>) &&
         track.shortcut_.cursor.Sample(ShortcutMs(track), value);
}

template <BuiltInPoint T>
Result<T> View::FindValue(Handle& track) const {
  if (HasShortcut(track, kDimensions<T>)) {
    return internal::Parts::SampleAndAim(*static_cast<const Track<T>*>(track.shortcut_.animation),
                                         ShortcutMs(track), track.shortcut_.cursor);
  }
  const auto found = FindTrack<T>(track);
  if (!found) return Forward(found);
  LeaveShortcut(track, *found, kDimensions<T>);
  return Play(
      track, [&](double time_ms) { return (*found)->At(time_ms); }, ToValue<T>);
}

Result<FrameSample> View::Frame(Handle& frame_track) const {
  if (const auto found = FindFrameTrack(frame_track); !found) return Forward(found);
  const auto at = [&](double time_ms) {
    return ToFrame(frame_track.asset_->timed()->Read(time_ms));
  };
  return Play(frame_track, at, ToFrame);
}

template <BuiltInPoint T>
Result<MoverSample<T>> View::Move(Handle& mover) const {
  if (!HasShortcut(mover, -kDimensions<T>)) [[unlikely]]
    return FindMotion<T>(mover);
  return static_cast<const Mover<T>*>(mover.shortcut_.animation)->At(ShortcutMs(mover));
}

template <BuiltInPoint T>
Result<MoverSample<T>> View::FindMotion(Handle& mover) const {
  const auto found = FindMover<T>(mover);
  if (!found) return Forward(found);
  LeaveShortcut(mover, *found, -kDimensions<T>);
  return Play(
      mover, [&](double time_ms) { return (*found)->At(time_ms); }, Resized<T, Vec4>);
}

Result<Shot> View::Shoot(Handle& dolly, std::optional<Vec3> look_at) const {
  v1::Target named;
  named.set_name(dolly.name());
  return ShootTarget(*state_, named, nullptr, look_at);
}

Result<Shot> View::Shoot(const v1::Instance& instance, std::optional<Vec3> look_at) const {
  return ShootTarget(*state_, instance.target(), &instance, look_at);
}

Result<SequenceSample> View::Pose(Handle& sequence, std::vector<NodePose>& nodes) const {
  if (HasShortcut(sequence, kSequenceShortcut)) {
    const auto& played = *static_cast<const SequenceAsset*>(sequence.shortcut_.animation);
    nodes.resize(played.sequence().nodes().size());
    return played.Show(played.CueAt(ShortcutMs(sequence)), std::nullopt, nodes);
  }
  const auto found = FindSequence(sequence);
  if (!found) return Forward(found);
  const TimedAsset& timed = *sequence.asset_->timed();
  LeaveShortcut(sequence, timed.as_sequence(), kSequenceShortcut);
  nodes.resize((*found)->nodes().size());
  return Playback{&timed,
                  PlayheadOf(*sequence.clock_, *sequence.state_, timed, state_->scene.server_ms)}
      .Pose(nodes);
}

Result<SequenceSample> View::Pose(const v1::Instance& instance,
                                  std::vector<NodePose>& nodes) const {
  const auto target = Target::Find(*state_->scene.content, instance.target());
  if (!target) return Forward(target);
  const SequenceAsset* sequence = target->asset->as_sequence();
  if (sequence == nullptr) {
    return InvalidArgument("{}: is a {}, not a sequence", AssetLabel(target->spec->name()),
                           target->asset->kind());
  }
  nodes.resize(sequence->sequence().nodes().size());
  return InstancePlayer(state_->history)
      .Play(state_->scene, *target, instance)
      .map([&](const Playback& playback) { return playback.Pose(nodes); });
}

Result<v1::Instance> View::Start(const std::string& name) const {
  return StartInstance(state_->scene, name);
}

template <BuiltInPoint T>
Result<T> View::Value(const v1::Instance& instance) const {
  return ReadInstance(*state_, instance, "track", kDimensions<T>).map(ToValue<T>);
}

Result<FrameSample> View::Frame(const v1::Instance& instance) const {
  return ReadInstance(*state_, instance, "frame_track", 1).map(ToFrame);
}

template <BuiltInPoint T>
Result<MoverSample<T>> View::Move(const v1::Instance& instance) const {
  return ReadInstance(*state_, instance, "mover", kDimensions<T>).map(Resized<T, Vec4>);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define CURVECAST_INSTANTIATE(T)                                \
  template bool View::NextValue<T>(Handle&, T&) const;          \
  template Result<T> View::FindValue<T>(Handle&) const;         \
  template Result<T> View::Value<T>(const v1::Instance&) const; \
  template Result<MoverSample<T>> View::Move<T>(Handle&) const; \
  template Result<MoverSample<T>> View::Move<T>(const v1::Instance&) const;
// NOLINTEND(bugprone-macro-parentheses)
CURVECAST_INSTANTIATE(double)
CURVECAST_INSTANTIATE(Vec2)
CURVECAST_INSTANTIATE(Vec3)
CURVECAST_INSTANTIATE(Vec4)
#undef CURVECAST_INSTANTIATE

Result<v1::Instance> Rebase(v1::Instance instance, const View& old_view, const View& new_view) {
  const History& history = internal::ViewState::Of(new_view).history;
  const Scene& scene = internal::ViewState::Of(new_view).scene;
  const auto target = Target::Find(*scene.content, instance.target());
  if (!target) return Forward(target);
  if (instance.has_revision()) return InstancePlayer(history).Rebase(scene, *target, instance);

  const Scene& old_scene = internal::ViewState::Of(old_view).scene;
  const auto playable =
      Target::Find(*old_scene.content, instance.target()).and_then([&](const Target& was) {
        return Playback::Of(IsSteered(instance) ? old_scene : scene, was, instance);
      });
  if (!playable) return Forward(playable);
  // Not the view's own instant, so that machines which tick at different times agree.
  Scene reload = scene;
  reload.server_ms =
      std::min(std::max(scene.clocks->effect_ms(), old_scene.server_ms), scene.server_ms);
  if (old_scene.content == scene.content) return instance;
  const v1::Edit& edit = LastEdit(*scene.content, instance);
  CarryInstance(*old_scene.content, reload,
                edit.revision() > old_view.revision() ? edit : v1::Edit::default_instance(),
                instance);
  return Playback::Of(scene, *target, instance).map([&](const Playback&) { return instance; });
}

}  // namespace curvecast
