#include "curvecast/client/c/hold.h"

#include <algorithm>

#include "curvecast/core/world/playback/instances.h"

namespace curvecast::c {

Result<> Hold::Bind(const Viewpoint& view) {
  epoch_ = kUnbound;
  if (auto shown = view.Check(); !shown) return shown;
  const auto target = FindIn(view.scene);
  if (!target) return Forward(target);
  playback_ = {};
  if (is_instance_) CarryForward(view, *target);
  if (is_instance_ || target->asset->timed() != nullptr) {
    // It serves every instant, so no blend may be passed over as having faded.
    const auto playback = Play(view.history, view.timeless, *target);
    if (!playback) return Forward(playback);
    playback_ = *playback;
  }
  blend_ = playback_.head.blend;
  kept_ = inline_.target.asset;
  asset_ = target->asset.get();
  spec_ = target->spec;
  kind_ = spec_->kind_case();
  dimensions_ = asset_->dimensions();
  sampler_ = ValueSampler::For(*target);
  cursor_ = {};
  plain_track_ = sampler_.next != nullptr ? playback_.head.Plain() : internal::PlainPlayhead();
  pose_room_.layout = 0;
  epoch_ = view.epoch;
  return {};
}

Result<Target> Hold::FindIn(const Scene& scene) {
  const v1::Target& named = instance_.target();
  if (!named.has_asset()) return Target::Find(*scene.content, named);
  if (inline_.content.lock() != scene.content) {
    auto compiled = Target::Find(*scene.content, named);
    if (!compiled) return compiled;
    inline_ = {scene.content, *compiled};
  }
  return inline_.target;
}

Result<Playback> Hold::Play(const History& history, const Scene& scene,
                            const Target& target) const {
  if (!is_instance_) return Playback::Of(history, scene, target);
  return InstancePlayer(history).Play(scene, target, InstanceFor(scene));
}

bool Hold::IsCarriedFor(const Scene& scene) const {
  return !instance_.clock().empty() || carried_clock_ == scene.clock;
}

const v1::Instance& Hold::InstanceFor(const Scene& scene) const {
  const auto serves = [&](const v1::Instance& carried) {
    return carried.revision() <= scene.content->revision();
  };
  const auto latest = std::find_if(carried_.rbegin(), carried_.rend(), serves);
  return latest != carried_.rend() && IsCarriedFor(scene) ? *latest : instance_;
}

// So an instance that is in use needs no edit again, whether or not the replica keeps it.
void Hold::CarryForward(const Viewpoint& view, const Target& target) {
  if (carried_.empty()) carried_clock_ = view.scene.clock;
  const v1::Instance& from = carried_.empty() ? instance_ : carried_.back();
  if (!from.has_revision() || !IsCarriedFor(view.scene) ||
      LastEdit(*view.scene.content, from).revision() <= from.revision()) {
    return;
  }
  auto carried = InstancePlayer(view.history).Rebase(view.scene, target, from);
  if (!carried) return;
  Keep(view, std::move(*carried));
}

void Hold::Keep(const Viewpoint& view, v1::Instance carried) {
  carried_.push_back(std::move(carried));
  // The past is within reach only as far as the timeline goes.
  const uint64_t oldest = view.history.timeline->oldest()->revision();
  while (carried_.size() > 1 && carried_[1].revision() <= oldest) carried_.erase(carried_.begin());
}

Result<v1::Instance> Hold::Rebased(const Viewpoint& view) {
  const v1::Instance& from = InstanceFor(view.scene);
  if (!from.has_revision()) return from;
  return FindIn(view.scene).and_then([&](const Target& target) {
    return InstancePlayer(view.history).Rebase(view.scene, target, from);
  });
}

void Hold::Replace(const Viewpoint& view, v1::Instance steered) {
  epoch_ = kUnbound;
  const Snapshot& content = *view.scene.content;
  // It serves every revision back to its last edit. Views from before that keep what they had.
  const uint64_t edit = LastEdit(content, steered).revision();
  if (edit <= instance_.revision() || !steered.has_revision() || !IsCarriedFor(view.scene)) {
    instance_ = std::move(steered);
    carried_.clear();
    return;
  }
  steered.set_revision(edit);
  while (!carried_.empty() && carried_.back().revision() >= edit) carried_.pop_back();
  Keep(view, std::move(steered));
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
