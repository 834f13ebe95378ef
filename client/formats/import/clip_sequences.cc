#include "curvecast/client/formats/import/clip_sequences.h"

#include <zlib.h>

#include <set>

#include "curvecast/client/formats/import/names.h"
#include "curvecast/client/formats/keys/sequence_channels.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

// Relative where it can be, so that the two can be copied to another folder.
std::string ReferenceTo(const std::string& target, const std::string& from) {
  const size_t folder = from.rfind('/') + 1;
  return target.starts_with(from.substr(0, folder)) ? "./" + target.substr(folder) : target;
}

}  // namespace

std::string BindingText(std::string_view text) {
  std::string whole = AsUtf8(text);
  if (whole.size() <= kMaxNameBytes) return whole;
  size_t start = whole.size() - (kMaxNameBytes - 10);
  while ((whole[start] & 0xC0) == 0x80) ++start;
  const auto hash = crc32_z(0, reinterpret_cast<const Bytef*>(whole.data()), whole.size());
  return fmt::format("{:08x}~{}", hash, whole.substr(start));
}

void SetDrives(std::string_view node, std::string_view property, v1::Asset& asset) {
  v1::Binding& drives = asset.has_track() ? *asset.mutable_track()->mutable_drives()
                                          : *asset.mutable_frame_track()->mutable_drives();
  drives.set_node(BindingText(node));
  drives.set_property(BindingText(property));
}

void AddInRadians(std::string name, std::string_view property, double sign, Imported& imported) {
  v1::Asset copy = imported.assets.back();
  copy.set_name(std::move(name));
  copy.mutable_track()->mutable_drives()->set_property(std::string(property));
  for (v1::Key& key : *copy.mutable_track()->mutable_keys()) {
    for (auto* numbers : {key.mutable_value(), key.mutable_in_slope(), key.mutable_out_slope()}) {
      for (double& number : *numbers) number = sign * number / 180 * kPi + 0.0;
    }
  }
  imported.assets.push_back(std::move(copy));
  imported.quantities.push_back(Quantity::kOther);
}

void SetRest(const NodePose& pose, v1::SequenceNode& node) {
  const NodePose usual;
  if (pose.translation != usual.translation) Append(pose.translation, *node.mutable_translation());
  if (pose.rotation != usual.rotation && pose.rotation != Vec4{})
    Append(pose.rotation, *node.mutable_rotation());
  if (pose.scale != usual.scale) Append(pose.scale, *node.mutable_scale());
}

NodePose PoseOfAffine(const Affine3& affine, const Vec3& mirror) {
  const bool mirrors = Dot(Cross(affine[0], affine[1]), affine[2]) < 0;
  NodePose pose{.translation = affine[3]};
  for (int axis = 0; axis < 3; ++axis)
    pose.scale[axis] = Length(affine[axis]) * (mirrors ? mirror[axis] : 1);
  const Vec3 forward = affine[2] / pose.scale[2];
  const Vec3 leaning_up = affine[1] / pose.scale[1];
  const Vec3 up = leaning_up - forward * Dot(leaning_up, forward);
  if (Length(up) > 0) pose.rotation = Facing(forward, up / Length(up));
  return pose;
}

void AddClipSequences(std::string_view folder, Imported& imported) {
  std::vector<ImportedClip> clips = std::exchange(imported.clips, {});
  if (clips.empty()) return;
  std::vector<v1::Asset> sequences(clips.size());
  for (size_t i = 0; i < clips.size(); ++i) sequences[i].set_name(clips[i].name);
  NameInside(folder, sequences);
  std::set<std::string> taken;
  for (const v1::Asset& asset : imported.assets) taken.insert(asset.name());
  const SnapshotPtr tracks = SnapshotOf(imported.assets);

  for (size_t i = 0; i < clips.size(); ++i) {
    v1::Asset& asset = sequences[i];
    const std::string wanted = asset.name();
    for (int number = 2; !taken.insert(asset.name()).second; ++number)
      asset.set_name(fmt::format("{}_{}", wanted, number));
    asset.set_source(imported.assets[0].source());
    *asset.mutable_sequence() = std::move(clips[i].sequence);
    for (const size_t index : clips[i].played) {
      const v1::Asset& track = imported.assets[index];
      asset.mutable_sequence()->add_clips()->set_asset(ReferenceTo(track.name(), asset.name()));
      if (track.labels().contains("y")) LabelYDown(asset);
    }
    const Result<AssetPtr> compiled =
        CheckName(asset.name()).and_then([&] { return Compile(asset, tracks->PartsOf(asset)); });
    if (!compiled) {
      imported.notes.push_back("a clip has tracks but no sequence: " + compiled.error().message);
      continue;
    }
    imported.assets.push_back(std::move(asset));
    imported.lines.push_back(clips[i].line);
  }
}

}  // namespace curvecast
