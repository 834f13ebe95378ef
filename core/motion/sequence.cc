#include "curvecast/core/motion/sequence.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <tuple>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/math/elementary.h"

namespace curvecast {
namespace {

// A property that places a node.
struct PoseSlot {
  enum Part { kTranslation, kRotation, kEuler, kScale };

  std::string_view name;
  Part part;
  // -1 for all of them.
  int axis;
  // Bit n is set if it takes n numbers, and the same in words.
  unsigned sizes;
  const char* sizes_text;
};

// A later one overrides an earlier one.
constexpr PoseSlot kPoseSlots[] = {{"translation", PoseSlot::kTranslation, -1, 0b1100, "2 or 3"},
                                   {"translation.x", PoseSlot::kTranslation, 0, 0b10, "1"},
                                   {"translation.y", PoseSlot::kTranslation, 1, 0b10, "1"},
                                   {"translation.z", PoseSlot::kTranslation, 2, 0b10, "1"},
                                   {"rotation", PoseSlot::kRotation, -1, 0b10010, "1 or 4"},
                                   {"euler", PoseSlot::kEuler, -1, 0b1000, "3"},
                                   {"euler.x", PoseSlot::kEuler, 0, 0b10, "1"},
                                   {"euler.y", PoseSlot::kEuler, 1, 0b10, "1"},
                                   {"euler.z", PoseSlot::kEuler, 2, 0b10, "1"},
                                   {"scale", PoseSlot::kScale, -1, 0b1110, "1, 2 or 3"},
                                   {"scale.x", PoseSlot::kScale, 0, 0b10, "1"},
                                   {"scale.y", PoseSlot::kScale, 1, 0b10, "1"},
                                   {"scale.z", PoseSlot::kScale, 2, 0b10, "1"}};
constexpr int kNoPoseSlot = std::size(kPoseSlots);

int SlotOf(std::string_view property) {
  return static_cast<int>(std::ranges::find(kPoseSlots, property, &PoseSlot::name) - kPoseSlots);
}

// The inverse of FromEuler, with the angle about X between -pi/2 and pi/2.
Vec3 AnglesOf(const Quaternion& rotation) {
  const Affine3 axes = ToAffine({.rotation = rotation});
  const double level = Length(Vec2{axes[0][1], axes[1][1]});
  const double pitch = Atan2(0 - axes[2][1], level);
  // Straight up or down, the other two turn about one line.
  if (level < 1e-8) return {pitch, Atan2(0 - axes[0][2], axes[0][0]), 0};
  return {pitch, Atan2(axes[2][0], axes[2][2]), Atan2(axes[0][1], axes[1][1])};
}

// Puts `items` in the order of `comes_before`, and keeps that of equals.
template <typename T, typename Less>
void SortStably(std::vector<T>& items, Less comes_before) {
  std::vector<int> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  internal::Sort(order.begin(), order.end(), [&](int a, int b) {
    return comes_before(items[a], items[b]) || (a < b && !comes_before(items[b], items[a]));
  });
  std::vector<T> sorted(items.size());
  for (size_t i = 0; i < order.size(); ++i) sorted[i] = std::move(items[order[i]]);
  items.swap(sorted);
}

}  // namespace

double SequenceClip::OwnMs(double time_ms) const {
  return from_ms + std::clamp(time_ms - start_ms, 0.0, duration_ms) * rate;
}

Result<Sequence> Sequence::Create(std::vector<SequenceNode> nodes, std::vector<SequenceClip> clips,
                                  std::vector<SequenceCut> cuts) {
  for (size_t i = 0; i < cuts.size(); ++i) {
    const SequenceNode& node = nodes[cuts[i].camera];
    if (!node.fov) return InvalidArgument("cuts[{}].camera: \"{}\" is no camera", i, node.name);
  }
  for (int i = 0; cuts.empty() && i < std::ssize(nodes); ++i) {
    if (nodes[i].fov) cuts.push_back({0, i});
  }
  SortStably(cuts, [](const auto& a, const auto& b) { return a.time_ms < b.time_ms; });
  SortStably(clips, [](const SequenceClip& a, const SequenceClip& b) {
    if (a.node != b.node) return a.node < b.node;
    if (a.property == b.property) return a.start_ms < b.start_ms;
    const int slots = SlotOf(a.property) - SlotOf(b.property);
    return slots != 0 ? slots < 0 : a.property < b.property;
  });
  Sequence sequence;
  sequence.nodes_ = std::move(nodes);
  sequence.clips_ = std::move(clips);
  sequence.cuts_ = std::move(cuts);
  if (auto ok = sequence.OrderNodes(); !ok) return Forward(ok);
  if (auto ok = sequence.LayOutLanes(); !ok) return Forward(ok);
  sequence.GroupTracks();
  for (const SequenceNode& node : sequence.nodes_) sequence.rests_.push_back(node.rest);
  return sequence;
}

Result<> Sequence::OrderNodes() {
  // For each node, the one whose climb to the top first met it.
  std::vector<int> met_by(nodes_.size(), -1);
  for (int start = 0; start < std::ssize(nodes_); ++start) {
    const auto placed = std::ssize(order_);
    int node = start;
    for (; node >= 0 && met_by[node] < 0; node = nodes_[node].parent) {
      met_by[node] = start;
      order_.push_back(node);
    }
    if (node >= 0 && met_by[node] == start)
      return InvalidArgument("nodes[{}].parent: leads back to \"{}\"", node, nodes_[node].name);
    std::reverse(order_.begin() + placed, order_.end());
  }
  return {};
}

Result<> Sequence::LayOutLanes() {
  for (size_t i = 0; i < clips_.size(); ++i) {
    const SequenceClip& clip = clips_[i];
    const int slot = SlotOf(clip.property);
    const auto refuse = [&](std::string_view wanted) {
      return InvalidArgument("clips[{}]: the number of values for \"{}\" must be {}, got {}",
                             clip.label, clip.property, wanted, clip.dimensions);
    };
    std::vector<Lane>& lanes = slot == kNoPoseSlot ? property_lanes_ : placing_lanes_;
    if (i == 0 || ReplacedMs(i - 1) == HUGE_VAL) {
      lanes.push_back({i, 0, slot});
      if (slot == kNoPoseSlot) properties_.push_back({clip.node, clip.property, clip.dimensions});
    }
    ++lanes.back().count;
    if (slot != kNoPoseSlot) {
      if ((kPoseSlots[slot].sizes >> clip.dimensions & 1) == 0)
        return refuse(kPoseSlots[slot].sizes_text);
    } else if (clip.property == "fov" && clip.dimensions != 1) {
      return refuse("1");
    } else if (clip.dimensions != properties_.back().dimensions) {
      return refuse("that of the clips before it");
    }
  }
  return {};
}

void Sequence::GroupTracks() {
  lane_count_ = placing_lanes_.size();
  // A slot for a whole part is the first for that part, so it overrides no other.
  std::erase_if(placing_lanes_, [&](const Lane& lane) {
    const PoseSlot& slot = kPoseSlots[lane.slot];
    if (lane.count > 1 || slot.axis >= 0 || slot.part == PoseSlot::kEuler) return false;
    return track_groups_.Add(clips_, lane.first,
                             slot.part == PoseSlot::kTranslation ? &NodePose::translation
                             : slot.part == PoseSlot::kScale     ? &NodePose::scale
                                                                 : nullptr);
  });
}

double Sequence::ReplacedMs(size_t index) const {
  if (index + 1 == clips_.size()) return HUGE_VAL;
  const SequenceClip& next = clips_[index + 1];
  const bool same = next.node == clips_[index].node && next.property == clips_[index].property;
  return same ? next.start_ms : HUGE_VAL;
}

const SequenceClip& Sequence::ClipAt(const Lane& lane, double time_ms) const {
  const auto all = std::span(clips_).subspan(lane.first, lane.count);
  // Of those that start together, the last wins, also before they start.
  const double from_ms = std::max(time_ms, all[0].start_ms);
  return *(std::ranges::upper_bound(all, from_ms, {}, &SequenceClip::start_ms) - 1);
}

void Sequence::Pose(double time_ms, std::span<NodePose> out) const {
  std::copy(rests_.begin(), rests_.end(), out.begin());
  track_groups_.Play(clips_, time_ms, out);
  Vec3 angles{};
  int angles_of = -1;
  for (const Lane& lane : placing_lanes_) {
    const SequenceClip& clip = ClipAt(lane, time_ms);
    const Vec4 value = clip.value(clip.OwnMs(time_ms));
    const PoseSlot& slot = kPoseSlots[lane.slot];
    NodePose& pose = out[clip.node];
    if (slot.part == PoseSlot::kRotation) {
      pose.rotation = clip.dimensions == 4 ? value : FromEuler({0, 0, value[0]});
      continue;
    }
    const bool turns = slot.part == PoseSlot::kEuler;
    if (turns && std::exchange(angles_of, clip.node) != clip.node) angles = AnglesOf(pose.rotation);
    Vec3& part = slot.part == PoseSlot::kTranslation ? pose.translation
                 : slot.part == PoseSlot::kScale     ? pose.scale
                                                     : angles;
    if (slot.axis >= 0) {
      part.at[slot.axis] = value[0];
    } else if (clip.dimensions == 1) {
      part = {value[0], value[0], value[0]};
    } else {
      std::copy_n(value.at.begin(), clip.dimensions, part.at.begin());
    }
    if (turns) pose.rotation = FromEuler(angles);
  }
}

void Sequence::ToWorld(std::span<NodePose> poses, std::span<Affine3> transforms) const {
  for (const int node : order_) {
    NodePose& pose = poses[node];
    Affine3& transform = transforms[node] = ToAffine(pose);
    const int parent = nodes_[node].parent;
    if (parent < 0) continue;
    transform = Compose(transforms[parent], transform);
    pose.translation = transform[3];
    // Seen through a mirror, a turn goes the other way round each axis that the mirror leaves
    // alone.
    const Vec3& mirror = poses[parent].scale;
    for (int axis = 0; axis < 3; ++axis) {
      if ((mirror[(axis + 1) % 3] < 0) != (mirror[(axis + 2) % 3] < 0))
        pose.rotation.at[axis] = 0 - pose.rotation[axis];
    }
    pose.rotation = Compose(poses[parent].rotation, pose.rotation);
    for (int axis = 0; axis < 3; ++axis)
      pose.scale.at[axis] = Rotate(Inverse(pose.rotation), transform[axis])[axis];
  }
}

Vec4 Sequence::ValueOf(size_t property, double time_ms) const {
  const SequenceClip& clip = ClipAt(property_lanes_[property], time_ms);
  return clip.value(clip.OwnMs(time_ms));
}

int Sequence::CameraAt(double time_ms) const {
  if (cuts_.empty()) return -1;
  const double from_ms = std::max(time_ms, cuts_[0].time_ms);
  return (std::ranges::upper_bound(cuts_, from_ms, {}, &SequenceCut::time_ms) - 1)->camera;
}

double Sequence::FovAt(int camera, double time_ms) const {
  auto found = std::ranges::lower_bound(properties_, camera, {}, &Property::node);
  for (; found != properties_.end() && found->node == camera; ++found) {
    if (found->name == "fov") return ValueOf(found - properties_.begin(), time_ms)[0];
  }
  return nodes_[camera].fov.value_or(kUsualFov);
}

}  // namespace curvecast
