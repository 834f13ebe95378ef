#include "curvecast/core/motion/internal/track_groups.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/sequence.h"
#include "curvecast/core/tracks/internal/shaped_lanes.h"

namespace curvecast::internal {
namespace {

// Calls `visit` with the track of a clip that has one.
auto WithTrackOf(const SequenceClip& clip, auto visit) {
  const auto* rotations = std::get_if<const Track<Vec4>*>(&clip.track);
  return rotations != nullptr ? visit(**rotations)
                              : visit(**std::get_if<const Track<Vec3>*>(&clip.track));
}

}  // namespace

template <BuiltInPoint T>
TrackGroups::Group* TrackGroups::GroupFor(std::span<const SequenceClip> clips, size_t index,
                                          const Track<T>& track) {
  if (Parts::IsEasedOrWeighted(track)) return nullptr;
  const auto timing = [](const SequenceClip& clip) {
    return std::tie(clip.start_ms, clip.rate, clip.from_ms, clip.duration_ms);
  };
  const auto has_its_times = [&](const auto& other) {
    if (other.size() != track.size() || other.wrap() != track.wrap() ||
        track.size() > keys_to_compare_) {
      return false;
    }
    keys_to_compare_ -= track.size();
    return std::ranges::equal(Parts::Pieces(track), Parts::Pieces(other),
                              [](const auto& a, const auto& b) {
                                return a.start_ms == b.start_ms && a.length_ms == b.length_ms;
                              });
  };
  // An exporter gives a few sets of times: one for what moves, say, and one for what does not.
  constexpr size_t kRecent = 8;
  for (Group& group : std::span(groups_).last(std::min(kRecent, groups_.size()))) {
    const SequenceClip& first = clips[group.clip];
    if (timing(first) == timing(clips[index]) && WithTrackOf(first, has_its_times)) return &group;
  }
  return &groups_.emplace_back(Group{index});
}

bool TrackGroups::Add(std::span<const SequenceClip> clips, size_t index, Vec3 NodePose::*vector) {
  const SequenceClip& clip = clips[index];
  Group* group = nullptr;
  if (const auto* track = std::get_if<const Track<Vec3>*>(&clip.track); track && vector) {
    group = GroupFor(clips, index, **track);
    if (group) group->vectors.push_back({Parts::Pieces(**track).data(), clip.node, vector});
  }
  if (const auto* track = std::get_if<const Track<Vec4>*>(&clip.track); track && !vector) {
    group = (*track)->rotation() ? GroupFor(clips, index, **track) : nullptr;
    if (group) group->rotations.push_back({Parts::Pieces(**track).data(), clip.node});
  }
  return group != nullptr;
}

void TrackGroups::Play(std::span<const SequenceClip> clips, double time_ms,
                       std::span<NodePose> out) const {
  std::array<RotationRow, ShapedBlock::kMost> rows;
  size_t count = 0;
  for (const Group& group : groups_) {
    const SequenceClip& clip = clips[group.clip];
    const double own_ms = clip.OwnMs(time_ms);
    const auto [key, fraction] =
        WithTrackOf(clip, [&](const auto& track) { return Parts::Locate(track, own_ms); });
    for (const RotationMember& member : group.rotations) {
      if (count == rows.size()) FindRotations(rows.data(), std::exchange(count, 0));
      rows[count++] = {member.pieces + key, fraction, fraction, &out[member.node].rotation};
    }
    for (const VectorMember& member : group.vectors) {
      const Piece<Vec3>& piece = member.pieces[key];
      out[member.node].*member.vector = piece.AtFraction(fraction);
    }
  }
  if (count > 0) FindRotations(rows.data(), count);
}

}  // namespace curvecast::internal
