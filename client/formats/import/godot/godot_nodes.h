#pragma once

#include <array>
#include <map>

#include "curvecast/client/formats/import/godot/godot_text.h"
#include "curvecast/core/motion/pose.h"

namespace curvecast {

// A map of space, given by where it takes the three axes and the origin.
struct Placement {
  std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  Vec3 origin{};

  [[nodiscard]] Vec3 OfVector(const Vec3& v) const {
    return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2];
  }
  [[nodiscard]] Vec3 OfPoint(const Vec3& p) const { return OfVector(p) + origin; }

  // Applies `inner` first.
  [[nodiscard]] Placement operator*(const Placement& inner) const {
    return {{OfVector(inner.axes[0]), OfVector(inner.axes[1]), OfVector(inner.axes[2])},
            OfPoint(inner.origin)};
  }
};

// A scene's nodes by their paths from its root, which is ".".
using GodotNodes = std::map<std::string, const GodotSection*, std::less<>>;

[[nodiscard]] std::string GodotPathOf(const GodotSection& node);

// Where the node at `path` is in the scene's world, of 2 or 3 `dimensions`. `doubt` is set if part
// of the answer is not in the file.
[[nodiscard]] Result<Placement> PlaceGodotNode(const GodotNodes& nodes, std::string path,
                                               int dimensions, std::string& doubt);

// A node's place relative to its parent, without any skew. A bad property reads as absent.
[[nodiscard]] NodePose RestOfGodotNode(const GodotSection& node);
[[nodiscard]] NodePose PoseOfGodotTransform(const JsonDocument& transform);

// The point of a Control about which it turns and scales. Zero for other nodes.
[[nodiscard]] Vec3 PivotOfGodotNode(const GodotSection& node);

// Whether `node` moves with its `parent`, which is null if the file does not list it.
[[nodiscard]] bool FollowsGodotParent(const GodotSection& node, const GodotSection* parent);

}  // namespace curvecast
