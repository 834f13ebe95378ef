#pragma once

#include <set>
#include <string>
#include <vector>

#include "curvecast/client/formats/import/godot/godot_nodes.h"
#include "curvecast/v1/sequence.pb.h"

namespace curvecast {

// The nodes that an animation plays on. A sequence calls each by its path from the scene's root,
// which itself has the empty name, and a bone "SKELETON:BONE".
struct GodotRig {
  // The name of the node at a track's `path`, which has no property.
  [[nodiscard]] std::string NameAt(std::string_view path) const;

  // Adds the `driven` nodes, the scene's 3D cameras, and the ancestors of both. A camera that is
  // `current` gets a cut at 0. Returns a node whose place the file does not give, if there is one.
  std::optional<std::string> AddNodes(const std::set<std::string>& driven,
                                      v1::Sequence& sequence) const;

  // The node whose place the tracks of `name` set: itself, or "NAME:pivot" if it turns about one.
  [[nodiscard]] std::string MoverOf(const std::string& name) const;

  [[nodiscard]] bool IsCamera(const std::string& name) const;

  // Empty for an animation that is a file of its own.
  const GodotNodes& nodes;
  // The path from the scene's root to the node from which the tracks' paths start.
  std::string root;
  bool is_godot_3 = false;
};

}  // namespace curvecast
