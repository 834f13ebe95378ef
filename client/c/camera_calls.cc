// The exported call that steps a camera.

#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/camera_asset.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

static_assert(static_cast<int>(CameraMode::kXLocked) == CURVECAST_CAMERA_X_LOCKED &&
              static_cast<int>(CameraMode::kYLocked) == CURVECAST_CAMERA_Y_LOCKED &&
              static_cast<int>(CameraMode::kPlatformLocked) == CURVECAST_CAMERA_PLATFORM_LOCKED);

Vec2 PairOf(const double (&numbers)[2]) { return {numbers[0], numbers[1]}; }

CameraTarget TargetOf(const curvecast_camera_subject& subject) {
  return {subject.time_ms, PairOf(subject.position), PairOf(subject.size), subject.airborne == 0};
}

Result<CameraState> StateOf(const curvecast_camera& camera) {
  if (camera.mode < CURVECAST_CAMERA_FREE || camera.mode > CURVECAST_CAMERA_PLATFORM_LOCKED)
    return InvalidArgument("mode: must be one of the CURVECAST_CAMERA_ values, got {}",
                           camera.mode);
  const CameraState state{PairOf(camera.corner),
                          PairOf(camera.subject_on_screen),
                          static_cast<CameraMode>(camera.mode),
                          PairOf(camera.box),
                          PairOf(camera.smooth_corner),
                          TargetOf(camera.subject),
                          PairOf(camera.last_direction)};
  return CameraRig::Check(state).map([&] { return state; });
}

curvecast_camera CameraOf(const CameraState& state, const curvecast_camera_subject& subject) {
  return {{state.corner[0], state.corner[1]},
          {state.target_on_screen[0], state.target_on_screen[1]},
          {state.box[0], state.box[1]},
          {state.smooth_corner[0], state.smooth_corner[1]},
          {state.last_direction[0], state.last_direction[1]},
          subject,
          static_cast<int32_t>(state.mode),
          1};
}

}  // namespace

curvecast_status curvecast_step_camera(curvecast_view view, curvecast_target rig,
                                       const curvecast_camera_subject* subject,
                                       curvecast_camera* camera, curvecast_camera_switch* switches,
                                       uint32_t capacity, uint32_t* count) {
  if (count != nullptr) *count = 0;
  return WithBound(view, rig, [&](const Viewpoint&, c::Hold& hold) -> Result<> {
    if (subject == nullptr) return IsNull("subject");
    if (camera == nullptr) return IsNull("camera");
    if (switches == nullptr && capacity > 0) return IsNull("switches");
    if (hold.kind() != v1::Asset::kCameraRig) return hold.IsNot("a camera_rig");
    const CameraRig& found = static_cast<const CameraAsset&>(hold.asset()).rig();
    const CameraTarget target = TargetOf(*subject);
    if (auto ok = CameraRig::Check(target); !ok) return Forward(ok, "subject");
    std::vector<CameraSwitch>& fired = hold.switches();
    fired.clear();
    fired.reserve(found.spec().triggers.size());
    if (camera->started == 0) {
      *camera = CameraOf(found.Start(target), *subject);
      return {};
    }

    const auto state = StateOf(*camera);
    if (!state) return Forward(state, "camera");
    const CameraState next = found.Step(*state, target, count != nullptr ? &fired : nullptr);
    if (count != nullptr) *count = static_cast<uint32_t>(fired.size());
    if (fired.size() > capacity) return TooShort("switches", fired.size(), capacity);
    for (const CameraSwitch& one : fired)
      *switches++ = {one.time_ms, static_cast<uint32_t>(one.trigger),
                     static_cast<int32_t>(one.mode)};
    *camera = CameraOf(next, *subject);
    return {};
  });
}
