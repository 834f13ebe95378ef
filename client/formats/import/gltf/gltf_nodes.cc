#include "curvecast/client/formats/import/gltf/gltf_nodes.h"

#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/gltf/gltf_accessors.h"
#include "curvecast/client/formats/import/names.h"
#include "curvecast/core/math/elementary.h"

namespace curvecast {
namespace {

std::optional<size_t> IndexBelow(size_t count, const JsonDocument& value) {
  const double index = value.is_number() ? value.get<double>() : -1;
  if (index < 0 || index >= static_cast<double>(count)) return std::nullopt;
  return static_cast<size_t>(index);
}

// Leaves `numbers` as they are unless `object` has just as many as `key`.
template <size_t N>
bool ReadNumbersOf(const JsonDocument& object, std::string_view key,
                   std::array<double, N>& numbers) {
  const auto& list = GltfList(object, key);
  if (list.size() != N) return false;
  for (size_t i = 0; i < N; ++i) numbers[i] = NumberIn(list[i]).value_or(numbers[i]);
  return true;
}

NodePose RestOfGltfNode(const JsonDocument& node) {
  if (std::array<double, 16> m{}; ReadNumbersOf(node, "matrix", m)) {
    const auto column = [&](size_t i) { return Vec3{m[4 * i], m[4 * i + 1], m[4 * i + 2]}; };
    return PoseOfAffine({column(0), column(1), column(2), column(3)}, {-1, 1, 1});
  }
  NodePose pose;
  ReadNumbersOf(node, "translation", pose.translation.at);
  ReadNumbersOf(node, "rotation", pose.rotation.at);
  ReadNumbersOf(node, "scale", pose.scale.at);
  return pose;
}

v1::Lens LensOfGltfCamera(const JsonDocument& camera) {
  const bool is_flat = TextOf(camera, "type") == "orthographic";
  const JsonDocument& view = MemberOf(camera, is_flat ? "orthographic" : "perspective");
  const auto number = [&](const char* key) { return NumberIn(MemberOf(view, key)).value_or(-1); };
  v1::Lens lens;
  if (number("yfov") > 0 && number("yfov") < kPi) lens.set_fov(number("yfov"));
  if (number("znear") >= 0) lens.set_near_plane(number("znear"));
  if (number("zfar") > lens.near_plane()) lens.set_far_plane(number("zfar"));
  if (number("aspectRatio") > 0) lens.set_aspect(number("aspectRatio"));
  if (number("ymag") > 0) lens.set_height(2 * number("ymag"));
  if (number("ymag") > 0 && number("xmag") > 0) lens.set_aspect(number("xmag") / number("ymag"));
  return lens;
}

}  // namespace

const std::vector<JsonDocument>& GltfList(const JsonDocument& object, std::string_view key) {
  static const JsonDocument::array_t kNone;
  const JsonDocument& list = MemberOf(object, key);
  return list.is_array() ? list.get_ref<const JsonDocument::array_t&>() : kNone;
}

std::vector<std::string> GltfFolderNames(const std::vector<JsonDocument>& items,
                                         std::string_view noun) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const JsonDocument& item : items) names.emplace_back(TextOf(item, "name"));
  return DistinctFolderNames(names, noun);
}

GltfNodes::GltfNodes(const JsonDocument& root)
    : root_(root),
      nodes_(GltfList(root, "nodes")),
      folders_(GltfFolderNames(nodes_, "node")),
      names_(folders_),
      parents_(nodes_.size()) {
  std::set<std::string> taken(folders_.begin(), folders_.end());
  for (size_t i = 0; i < nodes_.size(); ++i) {
    // A node keeps a name that a folder cannot have, such as one with a slash.
    const std::string name(TextOf(nodes_[i], "name"));
    if (!name.empty() && taken.insert(name).second) names_[i] = name;
    for (const JsonDocument& child : GltfList(nodes_[i], "children")) {
      if (const auto index = IndexBelow(nodes_.size(), child)) parents_[*index] = i;
    }
    const auto camera = IndexBelow(GltfList(root, "cameras").size(), MemberOf(nodes_[i], "camera"));
    if (camera) cameras_[i] = *camera;
  }
}

void GltfNodes::Begin(const JsonDocument& own) {
  listed_.clear();
  is_listed_.clear();
  for (const JsonDocument& item : GltfList(own, "nodes")) {
    const auto node = IndexBelow(nodes_.size(), item);
    if (node && is_listed_.insert(*node).second) listed_.push_back(*node);
  }
}

std::string GltfNodes::NameOf(size_t node) const {
  return BindingText(is_listed_.contains(node) ? TextOf(nodes_[node], "name") : names_[node]);
}

std::optional<size_t> GltfNodes::NodeOfCamera(size_t camera) const {
  for (const auto& [node, its_camera] : cameras_) {
    if (its_camera == camera) return node;
  }
  return std::nullopt;
}

void GltfNodes::Describe(size_t node, v1::SequenceNode& out) const {
  out.set_name(NameOf(node));
  if (parents_[node]) out.set_parent(NameOf(*parents_[node]));
  SetRest(RestOfGltfNode(nodes_[node]), out);
  if (const auto camera = cameras_.find(node); camera != cameras_.end())
    *out.mutable_camera() = LensOfGltfCamera(GltfList(root_, "cameras")[camera->second]);
}

void GltfNodes::AddTo(v1::Sequence& sequence, const std::set<size_t>& driven) const {
  std::set<size_t> needed;
  const auto need = [&](std::optional<size_t> node) {
    while (node && needed.insert(*node).second) node = parents_[*node];
  };
  for (const size_t node : driven) need(node);
  for (const size_t node : listed_) need(node);
  for (auto camera = cameras_.begin(); listed_.empty() && camera != cameras_.end(); ++camera)
    need(camera->first);
  for (const size_t node : listed_) Describe(node, *sequence.add_nodes());
  for (const size_t node : needed) {
    if (!is_listed_.contains(node)) Describe(node, *sequence.add_nodes());
  }
}

}  // namespace curvecast
