#pragma once

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

#include "curvecast/core/motion/pose.h"
#include "curvecast/core/tracks/track.h"

namespace curvecast {
struct SequenceClip;
}

namespace curvecast::internal {

// Clips of tracks that each set a whole translation, rotation or scale, laid out to be played
// together. Those with the same timing and key times, as a baked animation has, share one look-up.
// Immutable once the last is added.
class TrackGroups {
 public:
  // Takes `clips[index]` if it suits. `vector` is what it sets, or null for the rotation.
  [[nodiscard]] bool Add(std::span<const SequenceClip> clips, size_t index, Vec3 NodePose::*vector);

  // Sets their parts of the poses, with the bits that the clips' `value` gives.
  void Play(std::span<const SequenceClip> clips, double time_ms, std::span<NodePose> out) const;

 private:
  struct VectorMember {
    const Piece<Vec3>* pieces;
    int node;
    Vec3 NodePose::*vector;
  };
  struct RotationMember {
    const Piece<Vec4>* pieces;
    int node;
  };
  struct Group {
    // The first, which has the timing of all.
    size_t clip;
    std::vector<VectorMember> vectors;
    std::vector<RotationMember> rotations;
  };

  template <BuiltInPoint T>
  [[nodiscard]] Group* GroupFor(std::span<const SequenceClip> clips, size_t index,
                                const Track<T>& track);

  std::vector<Group> groups_;
  // How many more keys may be compared. Many clips can play one long track.
  size_t keys_to_compare_ = 1'000'000;
};

}  // namespace curvecast::internal
