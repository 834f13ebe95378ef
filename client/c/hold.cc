#include "curvecast/client/c/hold.h"

#include <cmath>

#include "curvecast/core/world/playback/instances.h"

namespace curvecast::c {

Result<> Hold::Bind(const Viewpoint& view) {
  epoch_ = kUnbound;
  if (auto shown = view.Check(); !shown) return shown;
  const auto target = FindIn(view.scene);
  if (!target) return Forward(target);
  playback_ = {};
  if (is_instance_) CarryForward(view);
  if (is_instance_ || target->asset->timed() != nullptr) {
    // It serves every instant, so no blend may be passed over as having faded.
    const auto playback = Play(view.history, view.timeless, *target);
    if (!playback) return Forward(playback);
    playback_ = *playback;
  }
  blend_ = playback_.head.blend;
  kept_ = inline_.asset;
  asset_ = target->asset.get();
  spec_ = target->spec;
  kind_ = spec_->kind_case();
  dimensions_ = asset_->dimensions();
  sampler_ = ValueSampler::For(*target);
  epoch_ = view.epoch;
  return {};
}

Result<Target> Hold::FindIn(const Scene& scene) {
  const v1::Target& named = instance_.target();
  if (!named.has_asset()) return Target::Find(*scene.content, named);
  if (inline_.content.lock() != scene.content) {
    auto compiled = Target::Find(*scene.content, named);
    if (!compiled) return compiled;
    inline_ = {scene.content, compiled->asset};
  }
  return Target{&named.asset(), inline_.asset, nullptr};
}

Result<Playback> Hold::Play(const History& history, const Scene& scene,
                            const Target& target) const {
  if (!is_instance_) return Playback::Of(history, scene, target);
  return InstancePlayer(history).Play(scene, target, InstanceFor(scene));
}

const v1::Instance& Hold::InstanceFor(const Scene& scene) const {
  const bool serves = carried_ && carried_->clock == scene.clock &&
                      carried_->instance.revision() <= scene.content->revision();
  return serves ? carried_->instance : instance_;
}

// So an instance that is in use never needs more edits than the replica keeps, and never has to go
// through them all again.
void Hold::CarryForward(const Viewpoint& view) {
  const SnapshotPtr& oldest = view.history.timeline->oldest();
  const v1::Instance& from = InstanceFor(view.scene);
  if (!from.has_revision() || oldest->revision() > view.scene.content->revision() ||
      LastEdit(*oldest, from.target()).revision() <= from.revision()) {
    return;
  }
  const Scene then{oldest, oldest, oldest->effect_ms(), view.scene.clock};
  auto carried = Target::Find(*oldest, from.target()).and_then([&](const Target& target) {
    return InstancePlayer(view.history).Rebase(then, target, from);
  });
  if (carried) carried_ = std::make_unique<Carried>(Carried{std::move(*carried), then.clock});
}

Result<v1::Instance> Hold::Rebased(const Viewpoint& view) {
  const v1::Instance& from = InstanceFor(view.scene);
  if (!from.has_revision()) return from;
  return FindIn(view.scene).and_then([&](const Target& target) {
    return InstancePlayer(view.history).Rebase(view.scene, target, from);
  });
}

Failure IsAnInstance() {
  return InvalidArgument("target: is an instance, which plays only at a view's instant");
}

Failure Hold::IsNot(std::string_view wanted) const {
  return InvalidArgument("{}: is a {}, not {}", AssetLabel(spec_->name()), asset_->kind(), wanted);
}

Failure Hold::HasNot(int dimensions) const {
  return InvalidArgument("dimensions: must be {} for {}, got {}", dimensions_,
                         AssetLabel(spec_->name()), dimensions);
}

}  // namespace curvecast::c
