#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "curvecast/core/motion/internal/track_groups.h"
#include "curvecast/core/motion/pose.h"
#include "curvecast/core/motion/shot.h"
#include "curvecast/core/result.h"

namespace curvecast {

// The fields of these three mean what those of the messages SequenceNode, Clip and Cut do.
struct SequenceNode {
  std::string name;
  // An index in the nodes, or -1 at the top.
  int parent = -1;
  NodePose rest;
  // Set for a camera.
  std::optional<double> fov;
};

struct SequenceClip {
  int node = 0;
  // As in the message Binding.
  std::string property;
  int dimensions = 1;
  // The animation, at its own time. It must be safe to call from any thread. A quaternion must have
  // length 1.
  std::function<Vec4(double time_ms)> value;
  double start_ms = 0;
  double rate = 1;
  double from_ms = 0;
  double duration_ms = HUGE_VAL;
  // What an error calls it: "clips[label]".
  int label = 0;
  // If `value` only calls a track's At, name the track here too, and Pose plays it faster.
  std::variant<std::monostate, const Track<Vec3>*, const Track<Vec4>*> track = {};

  // The animation's own time at a time of the sequence.
  [[nodiscard]] double OwnMs(double time_ms) const;
};

struct SequenceCut {
  double time_ms = 0;
  int camera = 0;
};

// Where a sequence is at one instant.
struct SequenceSample {
  // On its timeline.
  double time_ms = 0;
  bool done = false;
  // The index of the live camera's node, or -1, and its vertical field of view.
  int camera = -1;
  double fov = kUsualFov;
};

// Animations of a tree of nodes, on one timeline. Immutable: share it freely between threads. No
// call allocates, apart from Create.
class Sequence {
 public:
  // A property that places no node, such as "opacity".
  struct Property {
    int node;
    std::string name;
    int dimensions;
  };

  // Fails, naming the field, if parents form a cycle, a clip's numbers do not suit its property, or
  // a cut names no camera. Every index must be that of a node, and every time finite.
  [[nodiscard, gnu::cold]] static Result<Sequence> Create(std::vector<SequenceNode> nodes,
                                                          std::vector<SequenceClip> clips,
                                                          std::vector<SequenceCut> cuts = {});

  [[nodiscard]] std::span<const SequenceNode> nodes() const { return nodes_; }
  // In order of node, then property, then start.
  [[nodiscard]] std::span<const SequenceClip> clips() const { return clips_; }
  // When the next clip of the same property takes over from `clips()[index]`. May be infinite.
  [[nodiscard]] double ReplacedMs(size_t index) const;
  // In order of node, then name.
  [[nodiscard]] std::span<const Property> properties() const { return properties_; }

  // How many clips one pose plays.
  [[nodiscard]] size_t lane_count() const { return lane_count_; }

  // Each node's place relative to its parent. `out` has one for each node.
  void Pose(double time_ms, std::span<NodePose> out) const;

  // Turns places relative to parents into places in the world, and gives each as a transform too.
  // Under a parent with uneven scale a node may be sheared. Only its transform can show that; its
  // scale is then how far that stretches its own turned axes.
  void ToWorld(std::span<NodePose> poses, std::span<Affine3> transforms) const;

  [[nodiscard]] Vec4 ValueOf(size_t property, double time_ms) const;

  // The index of the live camera, or -1 if there is none.
  [[nodiscard]] int CameraAt(double time_ms) const;
  // The vertical field of view of a node that is a camera.
  [[nodiscard]] double FovAt(int camera, double time_ms) const;

 private:
  // The clips of one property of one node.
  struct Lane {
    size_t first;
    size_t count;
    // An index in the table of the properties that place a node, or its size for any other.
    int slot;
  };

  Sequence() = default;
  [[nodiscard]] Result<> OrderNodes();
  [[nodiscard]] Result<> LayOutLanes();
  void GroupTracks();
  [[nodiscard]] const SequenceClip& ClipAt(const Lane& lane, double time_ms) const;

  std::vector<SequenceNode> nodes_;
  // Parents come before their children.
  std::vector<int> order_;
  std::vector<SequenceClip> clips_;
  std::vector<SequenceCut> cuts_;
  std::vector<NodePose> rests_;
  // The lanes that place nodes. Those in groups are played first.
  internal::TrackGroups track_groups_;
  std::vector<Lane> placing_lanes_;
  size_t lane_count_ = 0;
  // One for each of `properties_`.
  std::vector<Lane> property_lanes_;
  std::vector<Property> properties_;
};

}  // namespace curvecast
