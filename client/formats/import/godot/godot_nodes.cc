#include "curvecast/client/formats/import/godot/godot_nodes.h"

#include <algorithm>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// Classes that have no place, so that their children start afresh from the world.
constexpr std::string_view kPlacelessNodes =
    " Node WorldEnvironment Viewport SubViewport Window Timer Tween AnimationPlayer AnimationTree "
    "AudioStreamPlayer HTTPRequest ResourcePreloader MultiplayerSpawner MultiplayerSynchronizer "
    "NavigationAgent NavigationAgent2D NavigationAgent3D ";
constexpr std::string_view kCanvasLayers = " CanvasLayer ParallaxBackground ";

// Reads a node's properties. A bad one reads as absent and shows in status().
class NodeNumbers {
 public:
  explicit NodeNumbers(const GodotSection& node) : properties_(node.properties) {}

  // That of the first of `keys` which is there: Godot 4's name, and then Godot 3's.
  std::vector<double> Of(std::initializer_list<const char*> keys, std::vector<double> otherwise) {
    for (const char* key : keys) {
      if (!properties_.contains(key)) continue;
      Result<std::vector<double>> numbers = GodotNumbers(MemberOf(properties_, key));
      if (numbers && numbers->size() != otherwise.size()) {
        numbers =
            InvalidArgument("must have {} numbers, got {}", otherwise.size(), numbers->size());
      }
      is_placed_ = true;
      if (numbers) return *numbers;
      status_ = Forward(numbers, key);
    }
    return otherwise;
  }

  [[nodiscard]] const Result<>& status() const { return status_; }
  [[nodiscard]] bool is_placed() const { return is_placed_; }

 private:
  const JsonDocument& properties_;
  Result<> status_;
  bool is_placed_ = false;
};

// The basis is written row by row.
Placement PlacementInSpace(NodeNumbers& numbers) {
  const std::vector<double> m = numbers.Of({"transform"}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  return {{Vec3{m[0], m[3], m[6]}, Vec3{m[1], m[4], m[7]}, Vec3{m[2], m[5], m[8]}},
          {m[9], m[10], m[11]}};
}

Placement PlacementOfCanvas(NodeNumbers& numbers) {
  const std::vector<double> m = numbers.Of({"transform"}, {1, 0, 0, 1, 0, 0});
  return {{Vec3{m[0], m[1], 0}, Vec3{m[2], m[3], 0}, Vec3{0, 0, 1}}, {m[4], m[5], 0}};
}

Vec3 PivotIn(NodeNumbers& numbers) {
  const std::vector<double> pivot = numbers.Of({"pivot_offset", "rect_pivot_offset"}, {0, 0});
  return {pivot[0], pivot[1], 0};
}

// Of a Node2D or a Control.
Placement PlacementInPlane(NodeNumbers& numbers) {
  const std::vector<double> position =
      numbers.Of({"position"}, {numbers.Of({"offset_left", "margin_left"}, {0})[0],
                                numbers.Of({"offset_top", "margin_top"}, {0})[0]});
  const std::vector<double> scale = numbers.Of({"scale", "rect_scale"}, {1, 1});
  const double turn =
      numbers.Of({"rotation"}, {numbers.Of({"rect_rotation"}, {0})[0] * kPi / 180})[0];
  const double skewed = turn + numbers.Of({"skew"}, {0})[0];
  Placement placement{{Vec3{Cos(turn), Sin(turn), 0} * scale[0],
                       Vec3{-Sin(skewed), Cos(skewed), 0} * scale[1], Vec3{0, 0, 1}}};
  const Vec3 centre = PivotIn(numbers);
  placement.origin = Vec3{position[0], position[1], 0} + (centre - placement.OfVector(centre));
  return placement;
}

bool HasPlaceIn(const GodotSection& node, int dimensions) {
  const std::string_view type = TextOf(node.attributes, "type");
  if (IsIn(kPlacelessNodes, type)) return false;
  const std::string_view transform = GodotTypeOf(MemberOf(node.properties, "transform"));
  const bool is_spatial = type.ends_with("3D") || type == "Spatial" || transform == "Transform" ||
                          transform == "Transform3D";
  const bool is_flat = type.ends_with("2D") || type == "Control" || IsIn(kCanvasLayers, type);
  return dimensions == 3 ? !is_flat : !is_spatial;
}

NodePose PoseOfPlacement(const Placement& placement, const Vec3& mirror) {
  const auto& axes = placement.axes;
  return PoseOfAffine({axes[0], axes[1], axes[2], placement.origin}, mirror);
}

}  // namespace

NodePose PoseOfGodotTransform(const JsonDocument& transform) {
  GodotSection holder;
  holder.properties["transform"] = transform;
  NodeNumbers numbers(holder);
  return PoseOfPlacement(PlacementInSpace(numbers), {-1, -1, -1});
}

NodePose RestOfGodotNode(const GodotSection& node) {
  const std::string_view type = TextOf(node.attributes, "type");
  if (IsIn(kPlacelessNodes, type)) return {};
  if (!HasPlaceIn(node, 2)) return PoseOfGodotTransform(MemberOf(node.properties, "transform"));
  NodeNumbers numbers(node);
  if (IsIn(kCanvasLayers, type)) return PoseOfPlacement(PlacementOfCanvas(numbers), {1, -1, 1});
  // The signs of the scale stay as they were written, since a track may replace only the rotation.
  const Placement placement = PlacementInPlane(numbers);
  const std::vector<double> scale = numbers.Of({"scale", "rect_scale"}, {1, 1});
  const Vec3 along = placement.axes[0] * scale[0];
  return {placement.origin, FromEuler({0, 0, Atan2(along[1], along[0])}), {scale[0], scale[1], 1}};
}

Vec3 PivotOfGodotNode(const GodotSection& node) {
  NodeNumbers numbers(node);
  return PivotIn(numbers);
}

bool FollowsGodotParent(const GodotSection& node, const GodotSection* parent) {
  const std::string_view type = TextOf(node.attributes, "type");
  if (IsIn(kPlacelessNodes, type) || IsIn(kCanvasLayers, type) ||
      MemberOf(node.properties, "top_level") == true) {
    return false;
  }
  if (parent == nullptr || IsIn(kPlacelessNodes, TextOf(parent->attributes, "type"))) return true;
  return (HasPlaceIn(node, 2) && HasPlaceIn(*parent, 2)) ||
         (HasPlaceIn(node, 3) && HasPlaceIn(*parent, 3));
}

std::string GodotPathOf(const GodotSection& node) {
  const std::string_view parent = TextOf(node.attributes, "parent");
  if (parent.empty()) return ".";
  return JoinName(parent == "." ? "" : parent, TextOf(node.attributes, "name"));
}

Result<Placement> PlaceGodotNode(const GodotNodes& nodes, std::string path, int dimensions,
                                 std::string& doubt) {
  Placement whole;
  while (!path.empty()) {
    const auto found = nodes.find(path);
    bool is_known = false;
    if (found != nodes.end()) {
      const GodotSection& node = *found->second;
      if (!HasPlaceIn(node, dimensions)) break;
      const std::string_view type = TextOf(node.attributes, "type");
      const bool is_canvas = IsIn(kCanvasLayers, type);
      NodeNumbers numbers(node);
      whole = (dimensions == 3 ? PlacementInSpace(numbers)
               : is_canvas     ? PlacementOfCanvas(numbers)
                               : PlacementInPlane(numbers)) *
              whole;
      if (!numbers.status()) return Forward(numbers.status(), "node " + Quoted(path));
      if (is_canvas || MemberOf(node.properties, "top_level") == true) break;
      // A node without a type is one of an instanced scene, and lists only what differs.
      is_known = (!type.empty() || numbers.is_placed()) && !type.ends_with("Container") &&
                 !node.properties.contains("anchor_left") &&
                 !node.properties.contains("anchor_top");
    }
    if (!is_known) {
      doubt =
          fmt::format("may be displaced, since another scene or a layout places {}", Quoted(path));
    }
    const size_t slash = path.rfind('/');
    path = slash != std::string::npos ? path.substr(0, slash) : path == "." ? "" : ".";
  }
  return whole;
}

}  // namespace curvecast
