#include "curvecast/client/formats/import/godot/godot_rig.h"

#include <filesystem>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

const GodotSection* SectionOf(const GodotNodes& nodes, const std::string& name) {
  const auto found = nodes.find(name.empty() ? "." : name);
  return found == nodes.end() ? nullptr : found->second;
}

bool IsGodotCamera(const GodotSection& node) {
  const std::string_view type = TextOf(node.attributes, "type");
  return type == "Camera3D" || type == "Camera";
}

v1::Lens LensOfGodotCamera(const GodotSection& camera, bool is_godot_3) {
  const auto number = [&](const char* key, double usual) {
    return NumberIn(MemberOf(camera.properties, key)).value_or(usual);
  };
  v1::Lens lens;
  lens.set_fov(number("fov", is_godot_3 ? 70 : 75) / 180 * kPi);
  lens.set_near_plane(number("near", 0.05));
  lens.set_far_plane(number("far", is_godot_3 ? 100 : 4000));
  if (number("projection", 0) == 1) lens.set_height(number("size", 1));
  return lens;
}

// Gathers the nodes of one sequence.
class RigWalker {
 public:
  RigWalker(const GodotRig& rig, v1::Sequence& sequence) : rig_(rig), sequence_(sequence) {}

  // With its ancestors.
  void Add(std::optional<std::string> name) {
    // One more than a sequence may have.
    constexpr size_t kMostRigNodes = 10'001;
    while (name && added_.size() < kMostRigNodes && added_.insert(*name).second) {
      v1::SequenceNode* node = sequence_.add_nodes();
      node->set_name(BindingText(*name));
      const size_t colon = name->find(':');
      name = colon == std::string::npos
                 ? DescribeNode(*name, node)
                 : DescribeBone(name->substr(0, colon), name->substr(colon + 1), node);
      if (name) node->set_parent(BindingText(*name));
    }
  }

  [[nodiscard]] const std::optional<std::string>& unplaced() const { return unplaced_; }

 private:
  v1::SequenceNode* AddParent(const std::string& name, v1::SequenceNode& child) {
    child.set_parent(BindingText(name));
    v1::SequenceNode* parent = sequence_.add_nodes();
    parent->set_name(child.parent());
    return parent;
  }

  // Returns the parent whose place `node` follows. That may now be another, above the named one.
  std::optional<std::string> DescribeNode(const std::string& name, v1::SequenceNode*& node) {
    std::optional<std::string> parent;
    const size_t slash = name.rfind('/');
    if (!name.empty() && !name.ends_with(".."))
      parent = name.substr(0, slash == std::string::npos ? 0 : slash);
    const GodotSection* const section = SectionOf(rig_.nodes, name);
    if (section == nullptr) {
      if (!rig_.nodes.empty()) unplaced_ = name;
      return parent;
    }
    if (IsGodotCamera(*section))
      *node->mutable_camera() = LensOfGodotCamera(*section, rig_.is_godot_3);
    NodePose rest = RestOfGodotNode(*section);
    if (const Vec3 pivot = PivotOfGodotNode(*section); pivot != Vec3{}) {
      SetRest({.translation = Vec3{} - pivot}, *node);
      node = AddParent(rig_.MoverOf(name), *node);
      rest.translation = Compose(ToAffine(rest), ToAffine({.translation = pivot}))[3] - pivot;
      SetRest(std::exchange(rest, {.translation = pivot}), *node);
      node = AddParent(name + ":offset", *node);
    }
    SetRest(rest, *node);
    const GodotSection* const above = parent ? SectionOf(rig_.nodes, *parent) : nullptr;
    return FollowsGodotParent(*section, above) ? parent : std::nullopt;
  }

  // Returns the parent of `node`, which may now be another above the bone.
  std::string DescribeBone(const std::string& skeleton, const std::string& bone,
                           v1::SequenceNode*& node) {
    static const JsonDocument kNoBones = JsonDocument::object();
    const GodotSection* const section = SectionOf(rig_.nodes, skeleton);
    const JsonDocument& bones = section != nullptr ? section->properties : kNoBones;
    for (const auto& member : bones.items()) {
      const std::string& key = member.key();
      if (!key.starts_with("bones/") || !key.ends_with("/name") || member.value() != bone) continue;
      const std::string prefix = key.substr(0, key.size() - 4);
      // In Godot 3 a bone's pose is relative to its rest.
      if (rig_.is_godot_3) node = AddParent(node->name() + ":rest", *node);
      SetRest(PoseOfGodotTransform(MemberOf(bones, prefix + "rest")), *node);
      const std::string above = GodotTextOf(MemberOf(bones, prefix + "parent"));
      const std::string_view parent = TextOf(bones, fmt::format("bones/{}/name", above));
      return parent.empty() ? skeleton : fmt::format("{}:{}", skeleton, parent);
    }
    if (!rig_.nodes.empty()) unplaced_ = node->name();
    return skeleton;
  }

  const GodotRig& rig_;
  v1::Sequence& sequence_;
  std::set<std::string> added_;
  std::optional<std::string> unplaced_;
};

}  // namespace

std::string GodotRig::NameAt(std::string_view path) const {
  std::filesystem::path whole = std::filesystem::path(root) / path;
  if (path.starts_with('%')) {
    const size_t end = std::min(path.find('/'), path.size());
    for (const auto& [its_path, node] : nodes) {
      if (MemberOf(node->properties, "unique_name_in_owner") == true &&
          TextOf(node->attributes, "name") == path.substr(1, end - 1))
        whole = its_path + std::string(path.substr(end));
    }
  }
  const std::string name(FolderOf(whole.lexically_normal().generic_string()));
  return name == "." ? "" : name;
}

std::string GodotRig::MoverOf(const std::string& name) const {
  const GodotSection* const section = SectionOf(nodes, name);
  return section != nullptr && PivotOfGodotNode(*section) != Vec3{} ? name + ":pivot" : name;
}

bool GodotRig::IsCamera(const std::string& name) const {
  const GodotSection* const section = SectionOf(nodes, name);
  return section != nullptr && IsGodotCamera(*section);
}

std::optional<std::string> GodotRig::AddNodes(const std::set<std::string>& driven,
                                              v1::Sequence& sequence) const {
  RigWalker walker(*this, sequence);
  for (const auto& [path, node] : nodes) {
    if (!IsGodotCamera(*node)) continue;
    const std::string name = path == "." ? "" : path;
    walker.Add(name);
    if (MemberOf(node->properties, "current") == true)
      sequence.add_cuts()->set_camera(BindingText(name));
  }
  for (const std::string& name : driven) walker.Add(name);
  std::ranges::sort(*sequence.mutable_nodes(), {}, &v1::SequenceNode::name);
  return walker.unplaced();
}

}  // namespace curvecast
