#include "curvecast/core/world/queries/camera.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/conversions.h"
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

  // Steps to `target`, and adds that frame to `frames`.
  Result<> Advance(const CameraTarget& target, v1::CameraFrames& frames) {
    if (auto checked = CameraRig::Check(target); !checked) return checked;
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
  if (targets.position_size() != 2 * count) {
    return InvalidArgument("targets.position: must have 2 numbers for each of the {} times, got {}",
                           count, targets.position_size());
  }
  if (const int size = targets.size_size(); size != 0 && size != 2 && size != 2 * count) {
    return InvalidArgument(
        "targets.size: must have 2 numbers in all or for each of the {} times, got {}", count,
        size);
  }
  if (targets.grounded_size() > 1 && targets.grounded_size() != count) {
    return InvalidArgument(
        "targets.grounded: must have 1 flag in all or for each of the {} times, got {}", count,
        targets.grounded_size());
  }
  return {};
}

CameraTarget TargetAt(const v1::CameraTargets& targets, int i) {
  CameraTarget target{targets.time_ms(i), Entries<Vec2>(targets.position())[i]};
  const auto sizes = Entries<Vec2>(targets.size());
  if (!sizes.empty()) target.size = sizes[sizes.size() == 1 ? 0 : i];
  const auto& grounded = targets.grounded();
  if (!grounded.empty()) target.grounded = grounded[grounded.size() == 1 ? 0 : i];
  return target;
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
  for (int i = 0; i < targets.time_ms_size(); ++i) {
    if (auto stepped = camera->Advance(TargetAt(targets, i), frames); !stepped) {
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
  if (!request.has_follow()) return InvalidArgument("follow: must have a name or an asset");
  const auto followed = Subject::Find(**snapshot, request.follow());
  if (!followed) return Forward(followed);
  const CompiledAsset& asset = followed->asset();
  const auto extent = asset.ExtentOn(v1::Axis::TIME_MS);
  if (!extent || asset.dimensions() != 2) {
    return followed->Refuse("a camera follows a 2D mover or track, and this is a {}D {}",
                            asset.dimensions(), asset.kind());
  }
  const auto times = ReadFrameTimes(request, *extent);
  if (!times) return Forward(times);
  if (auto fits = CheckBakeSize(times->count, limits); !fits) return Forward(fits, "fps");
  CameraTarget target{.grounded = !request.has_grounded() || request.grounded()};
  if (auto read = ReadPairs({{"size", request.size(), target.size, false}}); !read) return read;

  v1::BakeCameraResponse piece;
  *piece.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  piece.set_total(times->count);
  v1::CameraFrames& frames = *piece.mutable_frames();
  std::vector<double> at;
  v1::Samples samples;
  for (uint64_t first = 0; first < times->count; first += frames.time_ms_size()) {
    at.resize(std::min<uint64_t>(kFramesPerPiece, times->count - first));
    for (size_t i = 0; i < at.size(); ++i) at[i] = times->At(first + i);
    samples.Clear();
    asset.Sample({.axis = v1::Axis::TIME_MS, .columns = {v1::Samples::VALUE}}, at, samples);
    frames.Clear();
    for (size_t i = 0; i < at.size() && frames.switches_size() < kFramesPerPiece; ++i) {
      target.time_ms = at[i];
      target.position = Entries<Vec2>(samples.value())[i];
      if (auto stepped = camera->Advance(target, frames); !stepped) return stepped;
    }
    piece.set_first(first);
    camera->SaveStateIn(piece);
    if (auto taken = sink(piece); !taken) return taken;
  }
  return {};
}

}  // namespace curvecast
