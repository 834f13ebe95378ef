// The part of View that plays tracks, frame tracks, movers and instances.

#include <algorithm>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/playback/placement.h"
#include "curvecast/core/world/playback/playback.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/queries/subject.h"
#include "curvecast/core/world/view.h"

namespace curvecast {
namespace {

Result<Reading> ReadInstance(const Scene& scene, const v1::Instance& instance,
                             std::string_view kind, int dimensions) {
  const auto subject = Subject::Find(*scene.content, instance.target());
  if (!subject) return Forward(subject);
  const CompiledAsset& asset = subject->asset();
  if (asset.kind() != kind || asset.dimensions() != dimensions) {
    return subject->Refuse("is a {}D {}, not a {}D {}", asset.dimensions(), asset.kind(),
                           dimensions, kind);
  }
  return Playback::Of(scene, subject->spec(), asset, instance)
      .and_then([&](const Playback& playback) { return playback.At(scene.server_ms); });
}

FrameSample ToFrame(const Reading& reading) {
  return {static_cast<int>(reading.position[0]), reading.done};
}

}  // namespace

Reading View::Read(const Handle& bound) const {
  // Only an instance can fail to play.
  return *Playback(*bound.asset_->timed(), *bound.clock_, *bound.state_)
              .At(state_->scene.server_ms);
}

template <BuiltInPoint T>
Result<T> View::Value(Handle& track) const {
  const auto found = FindTrack<T>(track);
  if (!found) return Forward(found);
  if (IsFading(track.state_->blend(), state_->scene.server_ms))
    return Narrow<T>(Read(track).position);
  return (*found)->At(ReadClock(*track.clock_, state_->scene.server_ms));
}

Result<FrameSample> View::Frame(Handle& frame_track) const {
  return FindFrameTrack(frame_track).map([&](const FrameTrack*) {
    return ToFrame(Read(frame_track));
  });
}

template <BuiltInPoint T>
Result<MoverSample<T>> View::Move(Handle& mover) const {
  const auto found = FindMover<T>(mover);
  if (!found) return Forward(found);
  if (IsFading(mover.state_->blend(), state_->scene.server_ms)) return Resized<T>(Read(mover));
  return (*found)->At(ReadClock(*mover.clock_, state_->scene.server_ms) + mover.state_->phase_ms());
}

template <BuiltInPoint T>
Result<T> View::Value(const v1::Instance& instance) const {
  return ReadInstance(state_->scene, instance, "track", kDimensions<T>).map([](const Reading& r) {
    return Narrow<T>(r.position);
  });
}

Result<FrameSample> View::Frame(const v1::Instance& instance) const {
  return ReadInstance(state_->scene, instance, "frame_track", 1).map(ToFrame);
}

template <BuiltInPoint T>
Result<MoverSample<T>> View::Move(const v1::Instance& instance) const {
  return ReadInstance(state_->scene, instance, "mover", kDimensions<T>).map(Resized<T, Vec4>);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define CURVECAST_INSTANTIATE(T)                                \
  template Result<T> View::Value<T>(Handle&) const;             \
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
  const Scene& scene = internal::ViewState::Of(new_view).scene;
  const auto was =
      Subject::Find(*internal::ViewState::Of(old_view).scene.content, instance.target());
  if (!was) return Forward(was);
  const auto is = Subject::Find(*scene.content, instance.target());
  if (!is) return Forward(is);
  const auto before = Playback::Of(scene, was->spec(), was->asset(), instance);
  if (!before) return Forward(before);
  const auto after = Playback::Of(scene, is->spec(), is->asset(), instance);
  if (!after) return Forward(after);

  // An instance has its own start, so both are measured from there.
  const auto from_origin = [](const TimedAsset& asset) {
    internal::Pacing pacing = asset.pacing();
    pacing.start_ms -= asset.origin_ms();
    return pacing;
  };
  // Not the view's own instant, so that machines which tick at different times agree.
  const double reload_ms =
      std::min(std::max(scene.clocks->effect_ms(), old_view.server_ms()), scene.server_ms);
  const auto played_ms = [&](const Playback& playback) {
    return playback.AssetMs(ReadClock(playback.clock(), reload_ms)) - playback.asset().origin_ms();
  };
  const internal::Pacing from = from_origin(before->asset());
  const internal::Pacing to = from_origin(after->asset());
  if (from == to && &before->clock() == &after->clock()) return instance;
  instance.set_phase_ms(instance.phase_ms() +
                        (internal::CarryOver(from, to, played_ms(*before)) - played_ms(*after)));
  return instance;
}

}  // namespace curvecast
