#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/value_sampler.h"
#include "curvecast/client/c/viewpoint.h"
#include "curvecast/core/motion/camera.h"
#include "curvecast/core/world/playback/playback.h"

namespace curvecast::c {

// The memory in which a sequence is posed.
struct PoseRoom {
  std::vector<NodePose> poses;
  std::vector<Affine3> transforms;
  // As in curvecast_pose. 0 until it is first asked for after the hold is bound.
  uint64_t layout = 0;
};

// What a curvecast_target stands for: an asset's name or an instance, and what the last view had
// for it. For one thread at a time.
class Hold final : public Object {
 public:
  static constexpr HandleKind kKind = HandleKind::kTarget;

  explicit Hold(const std::string& name) { instance_.mutable_target()->set_name(name); }
  explicit Hold(v1::Instance instance) : instance_(std::move(instance)), is_instance_(true) {}

  [[nodiscard]] bool IsBoundTo(const Viewpoint& view) const { return epoch_ == view.epoch; }
  [[nodiscard]] Result<> Bind(const Viewpoint& view);

  // These need it to be bound to a view, and hold for as long as that view stays as it is.
  [[nodiscard]] const CompiledAsset& asset() const { return *asset_; }
  [[nodiscard]] const v1::Asset& spec() const { return *spec_; }
  [[nodiscard]] v1::Asset::KindCase kind() const { return kind_; }
  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] const ValueSampler& sampler() const { return sampler_; }
  [[nodiscard]] bool is_timed() const { return playback_.asset != nullptr; }
  // The asset must be timed.
  [[nodiscard]] const Playback& At(double server_ms) {
    playback_.head.server_ms = server_ms;
    if (blend_) [[unlikely]] {
      const bool fades = server_ms < blend_->start_ms + blend_->duration_ms;
      playback_.head.blend = fades ? blend_ : std::nullopt;
    }
    return playback_;
  }
  // Whether it is a track that is no instance, and has no blend at that instant.
  [[nodiscard]] bool IsPlainTrackAt(double server_ms) const {
    return plain_track_.Serves(server_ms);
  }
  // The value of such a track.
  void SampleTrack(double server_ms, double* value) {
    sampler_.next(*asset_, plain_track_.AssetMs(server_ms), cursor_, value);
  }
  // That it is not `wanted`, such as "a mover", or has other dimensions.
  [[nodiscard, gnu::cold]] Failure IsNot(std::string_view wanted) const;
  [[nodiscard, gnu::cold]] Failure HasNot(int dimensions) const;

  // These are for any scene of a view's history.
  [[nodiscard]] Result<Target> FindIn(const Scene& scene);
  [[nodiscard]] Result<Playback> Play(const History& history, const Scene& scene,
                                      const Target& target) const;

  [[nodiscard]] const std::string& name() const { return instance_.target().name(); }
  [[nodiscard]] bool is_instance() const { return is_instance_; }
  // The instance at the view's revision.
  [[nodiscard]] Result<v1::Instance> Rebased(const Viewpoint& view);
  // From its revision on, the instance is `steered`, which was made from Rebased.
  void Replace(const Viewpoint& view, v1::Instance steered);

  // Room for a camera's step.
  [[nodiscard]] std::vector<CameraTarget>& subjects() { return subjects_; }
  [[nodiscard]] std::vector<CameraSwitch>& switches() { return switches_; }
  [[nodiscard]] PoseRoom& pose_room() { return pose_room_; }

 private:
  static constexpr uint64_t kUnbound = UINT64_MAX;

  // What an inline asset compiled to.
  struct Compiled {
    std::weak_ptr<const Snapshot> content;
    Target target;
  };

  [[nodiscard]] const v1::Instance& InstanceFor(const Scene& scene) const;
  void CarryForward(const Viewpoint& view, const Target& target);
  void Keep(const Viewpoint& view, v1::Instance carried);
  [[nodiscard]] bool IsCarriedFor(const Scene& scene) const;

  uint64_t epoch_ = kUnbound;
  const CompiledAsset* asset_ = nullptr;
  ValueSampler sampler_;
  int dimensions_ = 0;
  v1::Asset::KindCase kind_ = v1::Asset::KIND_NOT_SET;
  // It serves no instant unless this is a track.
  internal::PlainPlayhead plain_track_;
  internal::TrackCursor cursor_;
  std::optional<internal::Fade> blend_;
  Playback playback_{};
  const v1::Asset* spec_ = nullptr;

  // Of an asset by name, only the target is set.
  v1::Instance instance_;
  bool is_instance_ = false;
  // The instance after each recent edit or steering, in order, and the views' clock that they are
  // for.
  std::vector<v1::Instance> carried_;
  std::string carried_clock_;
  Compiled inline_;
  // An inline asset's, for as long as it is bound.
  AssetPtr kept_;
  std::vector<CameraTarget> subjects_;
  std::vector<CameraSwitch> switches_;
  PoseRoom pose_room_;
};

// For a call that samples an asset as it was authored.
[[nodiscard, gnu::cold]] Failure IsAnInstance();

// Calls `body(view, hold)` with the target bound to the view.
template <typename Body>
[[gnu::always_inline]] inline curvecast_status WithBound(curvecast_view view,
                                                         curvecast_target target, Body body) {
  return Guarded([&]() -> Result<> {
    const auto* shown = Find<Viewpoint>(view.id);
    if (shown == nullptr) return BadHandle("view", view.id);
    auto* hold = Find<Hold>(target.id);
    if (hold == nullptr) return BadHandle("target", target.id);
    if (!hold->IsBoundTo(*shown)) [[unlikely]] {
      if (auto bound = hold->Bind(*shown); !bound) return bound;
    }
    return body(*shown, *hold);
  });
}

}  // namespace curvecast::c
