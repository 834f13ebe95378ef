#include "curvecast/core/world/view.h"

#include <cmath>
#include <typeinfo>

#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/name.h"
#include "curvecast/core/world/playback.h"
#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/camera.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/nearest.h"
#include "curvecast/core/world/queries/sample.h"

namespace curvecast {
namespace {

// A weak pointer keeps its control block's address from being used again, so this is never fooled.
bool IsSame(const std::weak_ptr<const Snapshot>& remembered, const SnapshotPtr& snapshot) {
  return !remembered.owner_before(snapshot) && !snapshot.owner_before(remembered);
}

}  // namespace

Result<View> View::Create(History history, const v1::Moment& moment) {
  auto scene = history.SceneAt(moment);
  if (!scene) return Forward(scene);
  if (!scene->clock.empty()) {
    if (auto clock = scene->FindClock(scene->clock); !clock) return Forward(clock);
  }
  history.defaults = moment;
  history.defaults.set_server_ms(scene->server_ms);
  return View(std::move(history), std::move(*scene));
}

View View::PinnedTo(const View& pinned) const {
  View view = *this;
  view.scene_.content = view.history_.pinned = pinned.scene_.content;
  view.history_.defaults.set_revision(pinned.revision());
  view.history_.defaults.set_live_clocks(true);
  return view;
}

Result<double> View::TimeMs(std::string_view clock) const {
  if (clock.empty()) clock = scene_.clock.empty() ? kMainClock : scene_.clock;
  const auto state = scene_.FindClock(clock);
  if (!state) return Forward(state);
  return ReadClock(**state, scene_.server_ms);
}

Result<> View::Bind(Handle& handle) const {
  if (IsSame(handle.content_, scene_.content) && IsSame(handle.clocks_, scene_.clocks) &&
      handle.clock_name_ == scene_.clock) {
    return {};
  }
  const auto entry = scene_.content->Get(handle.name_);
  if (!entry) return Forward(entry);
  if (auto usable = (*entry)->Usable(); !usable) return Forward(usable);
  const auto clock = scene_.ClockFor((*entry)->spec());
  if (!clock) return Forward(clock);
  handle.content_ = scene_.content;
  handle.clocks_ = scene_.clocks;
  handle.clock_name_ = scene_.clock;
  handle.asset_ = (*entry)->Compiled()->get();
  handle.state_ = &StateUnder(scene_.clock, (*entry)->spec(), (*entry)->state());
  handle.clock_ = *clock;
  return {};
}

template <typename Asset>
Result<const Asset*> View::Find(Handle& handle, const char* kind, int dimensions) const {
  if (auto bound = Bind(handle); !bound) return Forward(bound);
  const CompiledAsset& asset = *handle.asset_;
  if (typeid(asset) == typeid(Asset)) return static_cast<const Asset*>(&asset);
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

Result<v1::GetResponse> View::Get(const v1::GetRequest& request) const {
  return curvecast::Get(history_, request);
}

Result<v1::ListResponse> View::List(const v1::ListRequest& request) const {
  return curvecast::List(history_, request);
}

Result<v1::SampleResponse> View::Sample(const v1::SampleRequest& request) const {
  return curvecast::Sample(history_, request);
}

Result<v1::MeasureResponse> View::Measure(const v1::MeasureRequest& request) const {
  return curvecast::Measure(history_, request);
}

Result<v1::StepCameraResponse> View::StepCamera(const v1::StepCameraRequest& request) const {
  return curvecast::StepCamera(history_, request);
}

Result<> View::BakeCamera(const v1::BakeCameraRequest& request,
                          const CameraPieceSink& on_piece) const {
  return curvecast::BakeCamera(history_, request, on_piece);
}

Result<v1::NearestResponse> View::Nearest(const v1::NearestRequest& request) const {
  return curvecast::Nearest(history_, request);
}

Result<> View::Bake(const v1::BakeRequest& request, const PieceSink& on_piece, int threads) const {
  return curvecast::Bake(history_, request, on_piece, threads);
}

}  // namespace curvecast
