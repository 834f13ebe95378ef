#include "curvecast/core/world/view.h"

#include <cmath>
#include <typeinfo>

#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/sequence_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/playback/view_state.h"

namespace curvecast {

void internal::ViewState::FindTiming() {
  const std::string_view name = scene.clock.empty() ? kMainClock : scene.clock;
  const Entry* const found = scene.FindClock(name).value_or(nullptr);
  clock = found != nullptr ? &found->state().clock() : nullptr;
  if (clock != nullptr) clock_ms = ReadClock(*clock, scene.server_ms);
  if (scene.clock.empty()) {
    timing = scene.clocks;
  } else if (const EntryPtr& live = scene.clocks->Find(name); live.get() == found) {
    timing = live;
  } else {
    timing = scene.content->Find(name);
  }
}

Result<View> internal::ViewState::Create(History history, const v1::Moment& moment,
                                         std::shared_ptr<RosterCache> rosters) {
  auto scene = history.SceneAt(moment);
  if (!scene) return Forward(scene);
  if (auto ok = scene->CheckClock(); !ok) return Forward(ok);
  std::string overlay = history.OverlayIn(moment);
  history.defaults = moment;
  if (!overlay.empty()) history.defaults.set_overlay(std::move(overlay));
  history.defaults.set_server_ms(scene->server_ms);
  auto state = std::make_shared<ViewState>(
      ViewState{std::move(history), std::move(*scene), std::move(rosters)});
  state->FindTiming();
  return View(std::move(state));
}

uint64_t View::revision() const { return state_->scene.content->revision(); }

double View::server_ms() const { return state_->scene.server_ms; }

bool View::settled() const { return server_ms() <= state_->history.settled_ms; }

View View::PinnedTo(const View& pinned) const {
  auto state = std::make_shared<internal::ViewState>(*state_);
  state->scene.content = state->history.pinned = pinned.state_->scene.content;
  state->FindTiming();
  state->history.defaults.set_revision(pinned.revision());
  state->history.defaults.set_live_clocks(true);
  state->history.defaults.set_overlay(pinned.state_->history.defaults.overlay());
  return View(std::move(state));
}

Result<double> View::TimeMs(std::string_view clock) const {
  if (clock.empty()) clock = state_->scene.clock.empty() ? kMainClock : state_->scene.clock;
  const auto state = state_->scene.FindClock(clock);
  if (!state) return Forward(state);
  return ReadClock((*state)->state().clock(), state_->scene.server_ms);
}

Result<> View::Bind(Handle& handle) const {
  if (IsBound(handle)) return {};
  const auto entry = state_->scene.content->Get(handle.name_);
  if (!entry) return Forward(entry);
  if (auto usable = (*entry)->Usable(); !usable) return Forward(usable);
  const auto clock = state_->scene.ClockFor(**entry);
  if (!clock) return Forward(clock);
  handle.shortcut_ = {};
  handle.content_ = state_->scene.content;
  handle.timing_ = state_->timing;
  handle.asset_ = (*entry)->Compiled()->get();
  handle.state_ = &StateIn(**entry, **clock);
  handle.clock_ = &(*clock)->state().clock();
  return {};
}

template <typename Asset>
Result<const Asset*> View::Find(Handle& handle, const char* kind, int dimensions) const {
  if (auto bound = Bind(handle); !bound) return Forward(bound);
  const CompiledAsset& asset = *handle.asset_;
#ifdef __cpp_rtti
  const bool fits = typeid(asset) == typeid(Asset);
#else
  const bool fits =
      (asset.as_path() != nullptr ? "spline" : asset.kind()) == std::string_view(kind) &&
      asset.dimensions() == dimensions;
#endif
  if (fits) return static_cast<const Asset*>(&asset);
  return InvalidArgument("{}: is a {}D {}, not a {}D {}", AssetLabel(handle.name_),
                         asset.dimensions(), asset.kind(), dimensions, kind);
}

template <BuiltInPoint T>
Result<const Spline<T>*> View::FindSpline(Handle& handle) const {
  const auto asset = Find<SplineAsset<T>>(handle, "spline", kDimensions<T>);
  if (!asset) return Forward(asset);
  return &(*asset)->spline();
}

template <BuiltInPoint T>
Result<const Track<T>*> View::FindTrack(Handle& handle) const {
  const auto asset = Find<TrackAsset<T>>(handle, "track", kDimensions<T>);
  if (!asset) return Forward(asset);
  return &(*asset)->track();
}

Result<const CameraRig*> View::FindCameraRig(Handle& handle) const {
  const auto asset = Find<CameraAsset>(handle, "camera_rig", 2);
  if (!asset) return Forward(asset);
  return &(*asset)->rig();
}

Result<const Sequence*> View::FindSequence(Handle& handle) const {
  const auto asset = Find<SequenceAsset>(handle, "sequence", 1);
  if (!asset) return Forward(asset);
  return &(*asset)->sequence();
}

Result<const FrameTrack*> View::FindFrameTrack(Handle& handle) const {
  const auto asset = Find<FrameTrackAsset>(handle, "frame_track", 1);
  if (!asset) return Forward(asset);
  return &(*asset)->track();
}

template <BuiltInPoint T>
Result<const Path<T>*> View::FindPath(Handle& handle) const {
  const auto asset = Find<SplineAsset<T>>(handle, "spline", kDimensions<T>);
  if (!asset) return Forward(asset);
  return (*asset)->path().get();
}

template <BuiltInPoint T>
Result<const Mover<T>*> View::FindMover(Handle& handle) const {
  const auto asset = Find<MoverAsset<T>>(handle, "mover", kDimensions<T>);
  if (!asset) return Forward(asset);
  return &(*asset)->mover();
}

template <BuiltInPoint T>
Result<NearestSample<T>> View::Nearest(Handle& spline, const T& point,
                                       std::optional<DistanceWindow> window) const {
  const auto asset = Find<SplineAsset<T>>(spline, "spline", kDimensions<T>);
  if (!asset) return Forward(asset);
  if (window &&
      !(std::isfinite(window->around) && std::isfinite(window->reach) && window->reach >= 0)) {
    return InvalidArgument(
        "{}: window: must be finite, with a reach of 0 or more, got {} around {}",
        AssetLabel(spline.name_), window->reach, window->around);
  }
  auto found = (*asset)->Nearest(point, window);
  if (found) return found;
  return InvalidArgument("{}: point: {}", AssetLabel(spline.name_), found.error().message);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define CURVECAST_INSTANTIATE(T)                                                           \
  template Result<const Spline<T>*> View::FindSpline<T>(Handle&) const;                    \
  template Result<const Track<T>*> View::FindTrack<T>(Handle&) const;                      \
  template Result<NearestSample<T>> View::Nearest<T>(Handle&, const T&,                    \
                                                     std::optional<DistanceWindow>) const; \
  template Result<const Path<T>*> View::FindPath<T>(Handle&) const;                        \
  template Result<const Mover<T>*> View::FindMover<T>(Handle&) const;
// NOLINTEND(bugprone-macro-parentheses)
CURVECAST_INSTANTIATE(double)
CURVECAST_INSTANTIATE(Vec2)
CURVECAST_INSTANTIATE(Vec3)
CURVECAST_INSTANTIATE(Vec4)
#undef CURVECAST_INSTANTIATE

}  // namespace curvecast
