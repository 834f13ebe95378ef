// The exported calls that pose a sequence, and name what it moves.

#include "curvecast/client/c/columns.h"
#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/sequence_asset.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

// Calls `body(view, hold, sequence)`.
template <typename Body>
curvecast_status WithSequence(curvecast_view view, curvecast_target target, Body body) {
  return WithBound(view, target, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    const SequenceAsset* asset = hold.asset().as_sequence();
    if (asset == nullptr) return hold.IsNot("a sequence");
    return body(shown, hold, asset->sequence());
  });
}

// FNV-1a. It depends on nothing else, so it holds across views, targets and edits of the motion.
uint64_t LayoutOf(const Sequence& sequence) {
  uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](const std::string& name, int row, int detail) {
    constexpr uint64_t kPrime = 0x100000001b3;
    for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * kPrime;
    // No letter is as large as this, so it also ends the name.
    hash = (hash ^ static_cast<uint64_t>(((row + 2) << 8) + detail)) * kPrime;
  };
  for (const SequenceNode& node : sequence.nodes()) add(node.name, node.parent, node.fov ? 5 : 0);
  for (const auto& property : sequence.properties())
    add(property.name, property.node, property.dimensions);
  return std::max<uint64_t>(hash, 1);
}

void PutNodes(const Sequence& sequence, PoseRoom& room, const curvecast_pose_arrays& out) {
  if (out.world != 0) sequence.ToWorld(room.poses, room.transforms);
  for (size_t row = 0; row < room.poses.size(); ++row) {
    const NodePose& pose = room.poses[row];
    PutNumbers(out.type, out.translation, 3 * row, pose.translation.at);
    PutNumbers(out.type, out.rotation, 4 * row, pose.rotation.at);
    PutNumbers(out.type, out.scale, 3 * row, pose.scale.at);
    if (out.matrix == nullptr) continue;
    const Affine3 affine = out.world != 0 ? room.transforms[row] : ToAffine(pose);
    for (size_t column = 0; column < 4; ++column) {
      const Vec3& axis = affine[column];
      const double numbers[] = {axis[0], axis[1], axis[2], column == 3 ? 1.0 : 0.0};
      PutNumbers(out.type, out.matrix, 16 * row + 4 * column, numbers);
    }
  }
}

void PutProperties(const Sequence& sequence, double time_ms, const curvecast_pose_arrays& out) {
  for (size_t row = 0; row < sequence.properties().size(); ++row)
    PutNumbers(out.type, out.properties, 4 * row, sequence.ValueOf(row, time_ms).at);
}

Result<> CheckRow(uint32_t row, size_t count) {
  if (row < count) return {};
  return Fail(ErrorCode::kOutOfRange, "row: must be under {}, got {}", count, row);
}

}  // namespace

curvecast_status curvecast_get_pose(curvecast_view view, curvecast_target sequence,
                                    const curvecast_pose_arrays* out, curvecast_pose* pose) {
  const auto fill = [&](const Viewpoint& shown, c::Hold& hold, const Sequence& found) -> Result<> {
    if (pose == nullptr) return IsNull("pose");
    const curvecast_pose_arrays arrays = out != nullptr ? *out : curvecast_pose_arrays();
    if (auto ok = CheckNumberType(arrays.type); !ok) return ok;
    const auto nodes = static_cast<uint32_t>(found.nodes().size());
    const auto properties = static_cast<uint32_t>(found.properties().size());
    PoseRoom& room = hold.pose_room();
    if (room.layout == 0) {
      room.poses.resize(nodes);
      room.transforms.resize(nodes);
      room.layout = LayoutOf(found);
    }
    const bool wants_nodes = arrays.translation != nullptr || arrays.rotation != nullptr ||
                             arrays.scale != nullptr || arrays.matrix != nullptr;
    const SequenceSample sample =
        hold.At(shown.scene.server_ms).Pose({room.poses.data(), wants_nodes ? nodes : 0});
    *pose = {sample.time_ms, sample.fov, sample.camera, sample.done ? 1 : 0,
             nodes,          properties, room.layout};

    if (wants_nodes && nodes > arrays.node_capacity)
      return TooShort("node_capacity", nodes, arrays.node_capacity);
    if (arrays.properties != nullptr && properties > arrays.property_capacity)
      return TooShort("property_capacity", properties, arrays.property_capacity);
    if (wants_nodes) PutNodes(found, room, arrays);
    if (arrays.properties != nullptr) PutProperties(found, sample.time_ms, arrays);
    return {};
  };
  return WithSequence(view, sequence, fill);
}

curvecast_status curvecast_get_node(curvecast_view view, curvecast_target sequence, uint32_t row,
                                    curvecast_node* node) {
  const auto fill = [&](const Viewpoint&, const c::Hold&, const Sequence& found) -> Result<> {
    if (node == nullptr) return IsNull("node");
    if (auto ok = CheckRow(row, found.nodes().size()); !ok) return ok;
    const SequenceNode& one = found.nodes()[row];
    *node = {one.name.c_str(), one.parent, one.fov ? 1 : 0};
    return {};
  };
  return WithSequence(view, sequence, fill);
}

curvecast_status curvecast_get_property(curvecast_view view, curvecast_target sequence,
                                        uint32_t row, curvecast_property* property) {
  const auto fill = [&](const Viewpoint&, const c::Hold&, const Sequence& found) -> Result<> {
    if (property == nullptr) return IsNull("property");
    if (auto ok = CheckRow(row, found.properties().size()); !ok) return ok;
    const Sequence::Property& one = found.properties()[row];
    *property = {one.name.c_str(), one.node, one.dimensions};
    return {};
  };
  return WithSequence(view, sequence, fill);
}
