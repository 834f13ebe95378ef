#include "curvecast/core/world/queries/camera.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// A piece ends at this many frames, or as soon as it has this many switches: under 1 MiB in all.
constexpr int kFramesPerPiece = 8192;

// Up to here a double counts exactly.
constexpr double kMaxFrames = 0x1p53;

Result<CameraState> ToState(const v1::CameraState& message) {
  if (!v1::CameraRig::Mode_IsValid(message.mode())) {
    return InvalidArgument("mode: unknown value {}", static_cast<int>(message.mode()));
  }
  CameraState state{.mode = ToCameraMode(message.mode()),
                    .target = {.time_ms = message.time_ms(), .grounded = message.grounded()}};
  const auto read = ReadPairs({{"corner", message.corner(), state.corner},
                               {"box", message.box(), state.box},
                               {"smooth_corner", message.smooth_corner(), state.smooth_corner},
                               {"position", message.position(), state.target.position},
                               {"last_direction", message.last_direction(), state.last_direction}});
  if (!read) return Forward(read);
  if (message.has_scale()) state.scale = message.scale();
  if (auto checked = CameraRig::Check(state); !checked) return Forward(checked);
  return state;
}

v1::CameraRig::Mode ToMessage(CameraMode mode) { return static_cast<v1::CameraRig::Mode>(mode); }

v1::CameraState ToMessage(const CameraState& state) {
  v1::CameraState message;
  message.set_mode(ToMessage(state.mode));
  Append(state.corner, *message.mutable_corner());
  Append(state.box, *message.mutable_box());
  Append(state.smooth_corner, *message.mutable_smooth_corner());
  message.set_time_ms(state.target.time_ms);
  Append(state.target.position, *message.mutable_position());
  message.set_grounded(state.target.grounded);
  Append(state.last_direction, *message.mutable_last_direction());
  if (state.scale != 1) message.set_scale(state.scale);
  return message;
}

// A request's camera, as it runs.
class RunningCamera {
 public:
  // Reads `rig` and `state`.
  template <typename Request>
  static Result<RunningCamera> Create(const Snapshot& snapshot, const Request& request) {
    if (!request.has_rig()) return InvalidArgument("rig: must have a name or an asset");
    auto subject = Subject::Find(snapshot, request.rig());
    if (!subject) return Forward(subject);
    if (!subject->spec().has_camera_rig()) {
      return subject->Refuse("is a {}, not a camera_rig", subject->asset().kind());
    }
    RunningCamera camera(std::move(*subject));
    if (!request.has_state()) return camera;
    const auto state = ToState(request.state());
    if (!state) return Forward(state, "state");
    camera.state_ = *state;
    return camera;
  }

  // Steps to a group of targets, and adds that frame to `frames`.
  Result<> Advance(std::span<const CameraTarget> group, v1::CameraFrames& frames) {
    for (const CameraTarget& member : group) {
      if (auto checked = CameraRig::Check(member); !checked) return checked;
    }
    const CameraTarget target = GroupOf(group);
    if (state_ && target.time_ms < state_->target.time_ms) {
      return InvalidArgument("time_ms: must not be before the last frame's {}, got {}",
                             state_->target.time_ms, target.time_ms);
    }
    const CameraRig& rig = static_cast<const CameraAsset&>(subject_.asset()).rig();
    internal::Spend(2 + subject_.spec().camera_rig().triggers_size() / 16);
    std::vector<CameraSwitch> fired;
    const CameraState state = state_ ? rig.Step(*state_, target, &fired) : rig.Start(target);
    state_ = state;
    for (const CameraSwitch& each : fired) {
      v1::CameraSwitch& message = *frames.add_switches();
      message.set_frame(frames.time_ms_size());
      message.set_trigger(each.trigger);
      message.set_time_ms(each.time_ms);
      message.set_mode(ToMessage(each.mode));
    }
    frames.add_time_ms(target.time_ms);
    Append(state.corner, *frames.mutable_corner());
    Append(state.target_on_screen, *frames.mutable_target_on_screen());
    Append(state.box, *frames.mutable_box());
    if (rig.spec().framing) frames.add_scale(state.scale);
    frames.add_mode(ToMessage(state.mode));
    return {};
  }

  template <typename Response>
  void SaveStateIn(Response& response) const {
    if (state_) *response.mutable_state() = ToMessage(*state_);
  }

 private:
  explicit RunningCamera(Subject subject) : subject_(std::move(subject)) {}

  Subject subject_;
  std::optional<CameraState> state_;
};

Result<> CheckColumns(const v1::CameraTargets& targets) {
  const int count = targets.time_ms_size();
  const int64_t each = 2 * int64_t{std::max(1U, targets.group_size())};
  if (targets.position_size() != each * count) {
    return InvalidArgument(
        "targets.position: must have {} numbers for each of the {} times, got {}", each, count,
        targets.position_size());
  }
  if (const int size = targets.size_size(); size != 0 && size != 2 && size != each * count) {
    return InvalidArgument(
        "targets.size: must have 2 numbers in all or {} for each of the {} times, got {}", each,
        count, size);
  }
  if (targets.grounded_size() > 1 && targets.grounded_size() != count) {
    return InvalidArgument(
        "targets.grounded: must have 1 flag in all or for each of the {} times, got {}", count,
        targets.grounded_size());
  }
  return {};
}

void ReadGroupAt(const v1::CameraTargets& targets, int i, std::vector<CameraTarget>& group) {
  const auto sizes = Entries<Vec2>(targets.size());
  const auto& grounded = targets.grounded();
  group.resize(std::max(1U, targets.group_size()));
  for (size_t member = 0; member < group.size(); ++member) {
    const size_t row = i * group.size() + member;
    CameraTarget& target =
        group[member] = {targets.time_ms(i), Entries<Vec2>(targets.position())[row]};
    if (!sizes.empty()) target.size = sizes[sizes.size() == 1 ? 0 : row];
    if (!grounded.empty()) target.grounded = grounded[grounded.size() == 1 ? 0 : i];
  }
}

Result<std::vector<Subject>> FindFollowed(const Snapshot& snapshot,
                                          const v1::BakeCameraRequest& request) {
  constexpr int kLargestGroup = 256;
  if (!request.has_follow()) return InvalidArgument("follow: must have a name or an asset");
  if (request.also_follow_size() >= kLargestGroup) {
    return InvalidArgument("also_follow: must be at most {}, got {}", kLargestGroup - 1,
                           request.also_follow_size());
  }
  std::vector<Subject> group;
  for (int i = -1; i < request.also_follow_size(); ++i) {
    auto followed = Subject::Find(snapshot, i < 0 ? request.follow() : request.also_follow(i));
    if (!followed) return Forward(followed);
    const CompiledAsset& asset = followed->asset();
    if (asset.timed() == nullptr || asset.dimensions() != 2) {
      return followed->Refuse("a camera follows a 2D mover or track, and this is a {}D {}",
                              asset.dimensions(), asset.kind());
    }
    group.push_back(std::move(*followed));
  }
  return group;
}

// The instants of a bake.
struct FrameTimes {
  double from_ms;
  double fps;
  uint64_t count;

  [[nodiscard]] double At(uint64_t i) const {
    return from_ms + 1000 * static_cast<double>(i) / fps;
  }
};

Result<FrameTimes> ReadFrameTimes(const v1::BakeCameraRequest& request, Extent extent) {
  const double fps = request.fps();
  if (!std::isfinite(fps) || fps <= 0) {
    return InvalidArgument("fps: must be finite and positive, got {}", fps);
  }
  const double from_ms = request.has_from_ms() ? request.from_ms() : extent.from;
  const double to_ms = request.has_to_ms() ? request.to_ms() : extent.to;
  for (const auto& [end, time_ms] : {std::pair("from", from_ms), std::pair("to", to_ms)}) {
    if (auto checked = CameraRig::Check(CameraTarget{time_ms}); !checked) {
      return Forward(checked, fmt::format("{}_ms", end));
    }
  }
  if (to_ms < from_ms) {
    return InvalidArgument("to_ms: must not be before from_ms, {}, got {}", from_ms, to_ms);
  }
  // A range of a whole number of frames keeps its last one, however the product rounds.
  constexpr double kRounding = 1e-6;
  const double count = std::floor((to_ms - from_ms) * fps / 1000 + kRounding) + 1;
  if (count > kMaxFrames) {
    return InvalidArgument("fps: must give at most {} frames, got {}", kMaxFrames, count);
  }
  return FrameTimes{from_ms, fps, static_cast<uint64_t>(count)};
}

}  // namespace

Result<v1::StepCameraResponse> StepCamera(const History& history,
                                          const v1::StepCameraRequest& request,
                                          const Limits& limits) {
  const v1::CameraTargets& targets = request.targets();
  const auto too_many = [&](const char* what, int count) {
    return Fail(ErrorCode::kResourceExhausted,
                "targets: at most {} {} in one call, got {}; split the call, and carry the state",
                limits.camera_frames_per_call, what, count);
  };
  const auto fits = [&](size_t count) { return count <= limits.camera_frames_per_call; };
  if (!fits(targets.time_ms_size())) return too_many("targets", targets.time_ms_size());
  if (auto checked = CheckColumns(targets); !checked) return Forward(checked);
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  auto camera = RunningCamera::Create(**snapshot, request);
  if (!camera) return Forward(camera);

  v1::StepCameraResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  v1::CameraFrames& frames = *response.mutable_frames();
  std::vector<CameraTarget> group;
  for (int i = 0; i < targets.time_ms_size(); ++i) {
    ReadGroupAt(targets, i, group);
    if (auto stepped = camera->Advance(group, frames); !stepped) {
      return InvalidArgument("targets[{}].{}", i, stepped.error().message);
    }
    if (!fits(frames.switches_size())) return too_many("switches", frames.switches_size());
  }
  camera->SaveStateIn(response);
  return response;
}

Result<> BakeCamera(const History& history, const v1::BakeCameraRequest& request,
                    const CameraPieceSink& sink, const Limits& limits) {
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  auto camera = RunningCamera::Create(**snapshot, request);
  if (!camera) return Forward(camera);
  const auto followed = FindFollowed(**snapshot, request);
  if (!followed) return Forward(followed);
  const auto times = ReadFrameTimes(
      request, followed->front().asset().ExtentOn(v1::Axis::TIME_MS).value_or(Extent()));
  if (!times) return Forward(times);
  if (auto fits = CheckBakeSize(times->count, limits); !fits) return Forward(fits, "fps");
  CameraTarget target{.grounded = !request.has_grounded() || request.grounded()};
  if (auto read = ReadPairs({{"size", request.size(), target.size, false}}); !read) return read;

  v1::BakeCameraResponse piece;
  *piece.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  piece.set_total(times->count);
  v1::CameraFrames& frames = *piece.mutable_frames();
  std::vector<CameraTarget> group(followed->size(), target);
  for (uint64_t first = 0; first < times->count; first += frames.time_ms_size()) {
    frames.Clear();
    const uint64_t end = std::min<uint64_t>(first + kFramesPerPiece, times->count);
    for (uint64_t i = first; i < end && frames.switches_size() < kFramesPerPiece; ++i) {
      for (size_t member = 0; member < group.size(); ++member) {
        const TimedAsset& asset = *(*followed)[member].asset().timed();
        group[member].time_ms = times->At(i);
        group[member].position = Narrow<Vec2>(asset.Read(times->At(i)).position);
      }
      internal::Spend(group.size());
      if (auto stepped = camera->Advance(group, frames); !stepped) return stepped;
    }
    piece.set_first(first);
    camera->SaveStateIn(piece);
    if (auto taken = sink(piece); !taken) return taken;
  }
  return {};
}

}  // namespace curvecast
