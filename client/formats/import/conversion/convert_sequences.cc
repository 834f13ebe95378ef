#include "curvecast/client/formats/import/conversion/convert_sequences.h"

#include <algorithm>
#include <set>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/conversion/convert_tracks.h"
#include "curvecast/client/formats/keys/sequence_channels.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/sequence_builder.h"

namespace curvecast {
namespace {

void ConvertRest(const ImportOptions& options, v1::SequenceNode& node) {
  MapAxes(options.axes, options.scale, *node.mutable_translation());
  ConvertFactors(options.axes, *node.mutable_scale(), 1);
  if (node.rotation_size() == 1 && !options.axes.empty()) {
    const Quaternion turn = FromEuler({0, 0, node.rotation(0)});
    node.mutable_rotation()->Assign(turn.at.begin(), turn.at.end());
  }
  if (node.rotation_size() == 4) ConvertQuaternion(options.axes, *node.mutable_rotation());
  if (!node.has_camera()) return;
  v1::Lens& lens = *node.mutable_camera();
  if (lens.has_near_plane()) lens.set_near_plane(lens.near_plane() * options.scale);
  if (lens.has_far_plane()) lens.set_far_plane(lens.far_plane() * options.scale);
  if (lens.has_height()) lens.set_height(lens.height() * options.scale);
}

// The turn that takes +Z and +Y to where `axes` take them.
Quaternion TurnOfView(const AxisList& axes) {
  const AxisList all = Completed(axes);
  const auto image = [&](int source) {
    return MakeVec<3>([&](int i) { return all[i].source == source ? 1.0 * all[i].sign : 0.0; });
  };
  return Facing(image(2), image(1));
}

// Null if it is no sequence that compiles.
const SequenceAsset* SequenceIn(const Snapshot& assets, const std::string& name) {
  const Result<AssetPtr>& compiled = assets.Find(name)->Compiled();
  return compiled ? (*compiled)->as_sequence() : nullptr;
}

bool IsSameTurning(const PropertyMotion& a, const PropertyMotion& b) {
  for (size_t i = 1; i < a.breaks_ms.size(); ++i) {
    for (const double share : {0.13, 0.51, 0.87}) {
      const double time_ms = std::lerp(a.breaks_ms[i - 1], a.breaks_ms[i], share);
      if (GapBetween(a.at(time_ms), b.at(time_ms), true) > 1e-7) return false;
    }
  }
  return true;
}

v1::Track RotationTrackOf(const KeyedCurve& curve) {
  v1::Track track;
  track.set_rotation(true);
  for (const KeyedCurve::Keyframe& keyframe : curve.keys) {
    v1::Key& key = *track.add_keys();
    key.set_time_ms(keyframe.time_ms);
    key.mutable_value()->Assign(keyframe.value.begin(), keyframe.value.end());
    if (curve.way == KeyedCurve::Way::kStep) key.set_interp(v1::Key::STEP);
  }
  return track;
}

}  // namespace

SequenceConverter::SequenceConverter(const ImportOptions& options, Imported& imported)
    : options_(options), imported_(imported) {
  for (const v1::Asset& asset : imported.assets) {
    if (asset.has_sequence() && !original_) original_ = SnapshotOf(imported.assets);
    for (const v1::Clip& clip : asset.sequence().clips()) {
      if (!clip.drives().property().empty())
        properties_.emplace(ResolveReference(asset.name(), clip.asset()), clip.drives().property());
    }
  }
}

std::string SequenceConverter::PropertyOf(const v1::Asset& track) const {
  const std::string& own = track.track().drives().property();
  const auto found = properties_.find(track.name());
  return own.empty() && found != properties_.end() ? found->second : own;
}

void SequenceConverter::Note(const v1::Asset& asset, std::string_view text) const {
  imported_.notes.push_back(fmt::format("{}: --axes {}", AssetLabel(asset.name()), text));
}

void SequenceConverter::ConvertClips(v1::Asset& asset) const {
  for (v1::Clip& clip : *asset.mutable_sequence()->mutable_clips()) {
    if (clip.drives().property().empty()) continue;
    const EntryPtr& played = original_->Find(ResolveReference(asset.name(), clip.asset()));
    // One from another file is taken to be converted with the same flags.
    int size = clip.drives().property() == "rotation" ? 4 : 1;
    if (played && !played->spec().track().keys().empty())
      size = played->spec().track().keys(0).value_size();
    clip.mutable_drives()->set_property(
        ConvertedProperty(options_.axes, clip.drives().property(), size));
  }
}

// A camera looks along its own -Z in any axes. So where the axes turn that, it moves to a child
// that is turned to match. Movers and dollies face forward by themselves.
void SequenceConverter::TurnCameras(v1::Asset& asset) const {
  const Quaternion turn = TurnOfView(options_.axes);
  if (turn == kNoRotation) return;
  v1::Sequence& sequence = *asset.mutable_sequence();
  std::set<std::string> faced;
  std::vector<v1::Binding> bindings;
  for (const v1::Clip& clip : sequence.clips()) {
    const EntryPtr& played = original_->Find(ResolveReference(asset.name(), clip.asset()));
    const v1::Binding& drives =
        bindings.emplace_back(played ? BindingOf(clip, played->spec()) : clip.drives());
    const bool rides = !played || played->spec().has_mover() || played->spec().has_dolly();
    if (rides && (drives.property().empty() || drives.property() == "rotation"))
      faced.insert(drives.node());
  }
  std::map<std::string, std::string> lenses;
  bool has_passengers = false;
  for (int i = 0, count = sequence.nodes_size(); i < count; ++i) {
    v1::SequenceNode& node = *sequence.mutable_nodes(i);
    has_passengers = has_passengers || (node.has_parent() && faced.contains(node.parent()));
    if (!node.has_camera() || faced.contains(node.name())) continue;
    v1::SequenceNode& lens = *sequence.add_nodes();
    lens.set_name(lenses[node.name()] = BindingText(node.name() + ":lens"));
    lens.set_parent(node.name());
    Append(turn, *lens.mutable_rotation());
    lens.set_allocated_camera(node.release_camera());
  }
  for (v1::Cut& cut : *sequence.mutable_cuts()) {
    if (lenses.contains(cut.camera())) cut.set_camera(lenses[cut.camera()]);
  }
  for (int i = 0; i < sequence.clips_size(); ++i) {
    if (bindings[i].property() == "fov" && lenses.contains(bindings[i].node()))
      sequence.mutable_clips(i)->mutable_drives()->set_node(lenses[bindings[i].node()]);
  }
  if (!lenses.empty()) Note(asset, "puts each camera on a child, NODE:lens, that keeps its view");
  if (has_passengers)
    Note(asset, "leaves movers facing along their own +Z, so check the nodes that they carry");
}

// Euler angles turn about Z, then X, then Y in any axes, so reordering them may give another turn.
Result<> SequenceConverter::ReplaceAngles(size_t index, const Snapshot& converted) {
  const std::string name = imported_.assets[index].name();
  const SequenceAsset* const before = SequenceIn(*original_, name);
  const SequenceAsset* const after = SequenceIn(converted, name);
  if (before == nullptr || after == nullptr) return {};
  const auto clips = after->sequence().clips();
  std::set<int> by_angles;
  for (const SequenceClip& clip : clips) {
    if (clip.property.starts_with("euler")) by_angles.insert(clip.node);
  }
  if (by_angles.empty()) return {};
  const Extent whole = *before->ExtentOn(v1::Axis::TIME_MS);
  auto meant =
      SequenceChannelsOf(*original_, original_->Find(name)->spec(), before->sequence(), whole);
  if (!meant) return Forward(meant);
  const auto got =
      SequenceChannelsOf(converted, converted.Find(name)->spec(), after->sequence(), whole);
  if (!got) return Forward(got);

  v1::Asset asset = imported_.assets[index];
  v1::Sequence& sequence = *asset.mutable_sequence();
  for (const SequenceChannel& channel : *got) {
    if (channel.property != "rotation" || !by_angles.contains(channel.node)) continue;
    PropertyMotion motion = std::ranges::find_if(*meant, [&](const SequenceChannel& each) {
                              return each.node == channel.node && each.property == "rotation";
                            })->motion;
    motion.own_keys.reset();
    motion.at = [old = motion.at, this](double time_ms) {
      const KeyValue turn = old(time_ms);
      Coordinates numbers(turn.begin(), turn.end());
      ConvertQuaternion(options_.axes, numbers);
      return KeyValue(numbers.begin(), numbers.end());
    };
    if (IsSameTurning(motion, channel.motion)) continue;
    const Result<KeyedCurve> curve = FitKeys(motion, {});
    if (!curve) return Forward(curve);
    for (const SequenceClip& clip : clips) {
      if (clip.node == channel.node &&
          (clip.property.starts_with("euler") || clip.property == "rotation"))
        sequence.mutable_clips(clip.label)->clear_asset();
    }
    const std::string own = fmt::format("/turn_{}", channel.node);
    v1::Asset& track = imported_.assets.emplace_back();
    track.set_name(name + own);
    track.set_source(asset.source());
    *track.mutable_track() = RotationTrackOf(*curve);
    SetDrives(after->sequence().nodes()[channel.node].name, "rotation", track);
    sequence.add_clips()->set_asset("./" + name.substr(name.rfind('/') + 1) + own);
    Note(asset, fmt::format("reorders Euler angles, so it plays them as {}, within {}",
                            Quoted(track.name()), kUsualKeyTolerance));
  }
  auto& kept = *sequence.mutable_clips();
  const auto is_replaced = [](const v1::Clip& clip) { return clip.asset().empty(); };
  kept.erase(std::remove_if(kept.begin(), kept.end(), is_replaced), kept.end());
  imported_.assets[index] = std::move(asset);
  return {};
}

Result<> SequenceConverter::Convert() {
  if (!original_) return {};
  const size_t count = imported_.assets.size();
  for (v1::Asset& asset : imported_.assets) {
    if (!asset.has_sequence()) continue;
    for (v1::SequenceNode& node : *asset.mutable_sequence()->mutable_nodes())
      ConvertRest(options_, node);
    ConvertClips(asset);
    TurnCameras(asset);
  }
  if (options_.axes.empty()) return {};
  const SnapshotPtr converted = SnapshotOf(imported_.assets);
  for (size_t i = 0; i < count; ++i) {
    if (!imported_.assets[i].has_sequence()) continue;
    if (auto ok = ReplaceAngles(i, *converted); !ok)
      return Forward(ok, AssetLabel(imported_.assets[i].name()));
  }
  imported_.lines.resize(imported_.assets.size());
  return {};
}

}  // namespace curvecast
