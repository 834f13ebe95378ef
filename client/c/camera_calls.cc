// The exported calls of 2D cameras and dollies.

#include <cmath>
#include <cstddef>
#include <cstring>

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
                          PairOf(camera.last_direction),
                          camera.scale};
  return CameraRig::Check(state).map([&] { return state; });
}

curvecast_camera CameraOf(const CameraState& state, const CameraTarget& target) {
  return {{state.corner[0], state.corner[1]},
          {state.target_on_screen[0], state.target_on_screen[1]},
          {state.box[0], state.box[1]},
          {state.smooth_corner[0], state.smooth_corner[1]},
          {state.last_direction[0], state.last_direction[1]},
          {target.time_ms,
           {target.position[0], target.position[1]},
           {target.size[0], target.size[1]},
           target.grounded ? 0 : 1},
          static_cast<int32_t>(state.mode),
          1,
          state.scale};
}

// `members` is room for them.
Result<CameraTarget> TargetOf(std::span<const curvecast_camera_subject> subjects,
                              std::vector<CameraTarget>& members) {
  members.clear();
  for (const curvecast_camera_subject& subject : subjects) {
    const auto ok = CameraRig::Check(members.emplace_back(TargetOf(subject)));
    if (ok) continue;
    return Forward(
        ok, subjects.size() > 1 ? fmt::format("subjects[{}]", members.size() - 1) : "subject");
  }
  const CameraTarget group = GroupOf(members);
  if (auto ok = CameraRig::Check(group); !ok) return Forward(ok, "subjects");
  return group;
}

static_assert(sizeof(curvecast_shot) == sizeof(Shot) &&
              offsetof(curvecast_shot, orientation) == offsetof(Shot, orientation) &&
              offsetof(curvecast_shot, fov) == offsetof(Shot, fov));

}  // namespace

curvecast_status curvecast_step_camera(curvecast_view view, curvecast_target rig,
                                       const curvecast_camera_subject* subject,
                                       curvecast_camera* camera, curvecast_camera_switch* switches,
                                       uint32_t capacity, uint32_t* count) {
  return curvecast_step_camera_on_group(view, rig, subject, 1, camera, switches, capacity, count);
}

curvecast_status curvecast_step_camera_on_group(curvecast_view view, curvecast_target rig,
                                                const curvecast_camera_subject* subjects,
                                                uint32_t subject_count, curvecast_camera* camera,
                                                curvecast_camera_switch* switches,
                                                uint32_t capacity, uint32_t* count) {
  if (count != nullptr) *count = 0;
  return WithBound(view, rig, [&](const Viewpoint&, c::Hold& hold) -> Result<> {
    if (subject_count == 0) return InvalidArgument("subjects: must be one or more, got none");
    if (subjects == nullptr) return IsNull("subject");
    if (camera == nullptr) return IsNull("camera");
    if (switches == nullptr && capacity > 0) return IsNull("switches");
    if (hold.kind() != v1::Asset::kCameraRig) return hold.IsNot("a camera_rig");
    const CameraRig& found = static_cast<const CameraAsset&>(hold.asset()).rig();
    const auto group = TargetOf({subjects, subject_count}, hold.subjects());
    if (!group) return Forward(group);
    const CameraTarget& target = *group;
    std::vector<CameraSwitch>& fired = hold.switches();
    fired.clear();
    fired.reserve(found.spec().triggers.size());
    if (camera->started == 0) {
      *camera = CameraOf(found.Start(target), target);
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
    *camera = CameraOf(next, target);
    return {};
  });
}

curvecast_status curvecast_get_shot(curvecast_view view, curvecast_target dolly,
                                    const double* look_at, curvecast_shot* shot) {
  return WithBound(view, dolly, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (shot == nullptr) return IsNull("shot");
    if (hold.kind() != v1::Asset::kDolly) return hold.IsNot("a dolly");
    std::optional<Vec3> point;
    if (look_at != nullptr) point = Vec3{look_at[0], look_at[1], look_at[2]};
    for (const double number : point.value_or(Vec3{}).at) {
      if (!(std::abs(number) <= 1e300))
        return InvalidArgument("look_at: must be finite, got {}", number);
    }
    return hold.At(shown.scene.server_ms).Shoot(point).map([&](const Shot& taken) {
      std::memcpy(shot, &taken, sizeof(taken));
    });
  });
}
