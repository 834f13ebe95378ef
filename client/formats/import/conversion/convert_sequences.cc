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

// Where `axes` take the unit vector along one of the file's.
Vec3 ImageOfAxis(const AxisList& axes, int source) {
  const AxisList all = Completed(axes);
  return MakeVec<3>([&](int i) { return all[i].source == source ? 1.0 * all[i].sign : 0.0; });
}

// The turn that takes +Z and +Y to where `axes` take them.
Quaternion TurnOfView(const AxisList& axes) {
  return Facing(ImageOfAxis(axes, 2), ImageOfAxis(axes, 1));
}

// The turn that takes a mover's forward and up, as `axes` map them, to those of the new mover. A 3D
// one faces +Z under +Y, and a flat one faces +X under +Z.
Quaternion TurnOfSeat(const AxisList& axes, int dimensions) {
  const bool is_flat = axes.size() < 3;
  const Vec3 forward = is_flat ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
  const Vec3 up = is_flat ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
  const Vec3 old_forward = ImageOfAxis(axes, dimensions < 3 ? 0 : 2);
  Vec3 old_up = ImageOfAxis(axes, dimensions < 3 ? 2 : 1);
  // A plane has no top side.
  if (dimensions < 3 && Dot(old_up, up) < 0) old_up = Vec3{} - old_up;
  if (old_forward == forward && old_up == up) return kNoRotation;
  return Compose(Facing(forward, up), Inverse(Facing(old_forward, old_up)));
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
  if (std::ranges::none_of(imported.assets, &v1::Asset::has_sequence)) return;
  for (const v1::Asset& asset : imported.assets) {
    for (const v1::Clip& clip : asset.sequence().clips()) {
      if (!clip.drives().property().empty())
        properties_.emplace(ResolveReference(asset.name(), clip.asset()), clip.drives().property());
    }
  }
  SplitSharedTracks();
  original_ = SnapshotOf(imported.assets);
}

// Clips may play one track as different properties, which the conversion treats differently. Each
// such use gets a copy.
void SequenceConverter::SplitSharedTracks() {
  std::map<std::string, size_t> indices;
  for (const v1::Asset& asset : imported_.assets) indices.emplace(asset.name(), indices.size());
  const auto converted = [&](v1::Track track, const std::string& property) {
    track.clear_drives();
    std::ignore = ConvertTrack(options_, Quantity::kUnknown, property, track);
    return track.SerializeAsString();
  };
  std::map<std::pair<std::string, std::string>, v1::Asset> copies;
  for (v1::Asset& asset : imported_.assets) {
    if (!asset.has_sequence()) continue;
    for (v1::Clip& clip : *asset.mutable_sequence()->mutable_clips()) {
      const std::string& property = clip.drives().property();
      const auto found = indices.find(ResolveReference(asset.name(), clip.asset()));
      if (property.empty() || found == indices.end()) continue;
      const v1::Asset& played = imported_.assets[found->second];
      if (!played.has_track() || property == PropertyOf(played)) continue;
      const std::string wanted = converted(played.track(), property);
      if (wanted == converted(played.track(), PropertyOf(played))) continue;
      const auto [entry, is_new] = copies.try_emplace({played.name(), wanted}, played);
      v1::Asset& copy = entry->second;
      for (int number = 2; is_new && !indices.emplace(copy.name(), found->second).second; ++number)
        copy.set_name(fmt::format("{}_{}", played.name(), number));
      if (is_new) copy.mutable_track()->mutable_drives()->set_property(property);
      clip.mutable_asset()->append(copy.name().substr(played.name().size()));
    }
  }
  for (auto& [use, copy] : copies) {
    Note(copy, fmt::format("and --scale need this copy of {}, for {}", Quoted(use.first),
                           Quoted(copy.track().drives().property())));
    imported_.assets.push_back(std::move(copy));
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

std::map<std::string, int> SequenceConverter::RidersOf(const v1::Asset& asset) const {
  std::map<std::string, int> riders;
  for (const v1::Clip& clip : asset.sequence().clips()) {
    const EntryPtr& played = original_->Find(ResolveReference(asset.name(), clip.asset()));
    const v1::Binding drives = played ? BindingOf(clip, played->spec()) : clip.drives();
    const bool rides = !played || played->spec().has_mover() || played->spec().has_dolly();
    if (!rides || (!drives.property().empty() && drives.property() != "rotation")) continue;
    riders[drives.node()] = played && played->Compiled() ? (*played->Compiled())->dimensions() : 3;
  }
  return riders;
}

// A mover faces along the same axis of its own in any axes. So where the axes turn that one, the
// nodes that it carries move to a child that is turned back.
void SequenceConverter::TurnPassengers(v1::Asset& asset) const {
  if (options_.axes.empty()) return;
  const std::map<std::string, int> riders = RidersOf(asset);
  v1::Sequence& sequence = *asset.mutable_sequence();
  std::set<std::string> seats;
  for (int i = 0, count = sequence.nodes_size(); i < count; ++i) {
    v1::SequenceNode& node = *sequence.mutable_nodes(i);
    const auto rider = riders.find(node.parent());
    if (!node.has_parent() || rider == riders.end()) continue;
    const Quaternion turn = TurnOfSeat(options_.axes, rider->second);
    if (turn == kNoRotation) continue;
    node.set_parent(BindingText(rider->first + ":seat"));
    if (!seats.insert(node.parent()).second) continue;
    v1::SequenceNode& seat = *sequence.add_nodes();
    seat.set_name(node.parent());
    seat.set_parent(rider->first);
    Append(turn, *seat.mutable_rotation());
  }
  if (!seats.empty()) Note(asset, "puts what a mover carries on a turned child, NODE:seat");
}

// A camera looks along its own -Z in any axes. So where the axes turn that, it moves to a child
// that is turned to match. Movers and dollies face forward by themselves.
void SequenceConverter::TurnCameras(v1::Asset& asset) const {
  const Quaternion turn = TurnOfView(options_.axes);
  if (turn == kNoRotation) return;
  const std::map<std::string, int> riders = RidersOf(asset);
  v1::Sequence& sequence = *asset.mutable_sequence();
  std::map<std::string, std::string> lenses;
  for (int i = 0, count = sequence.nodes_size(); i < count; ++i) {
    v1::SequenceNode& node = *sequence.mutable_nodes(i);
    if (!node.has_camera() || riders.contains(node.name())) continue;
    v1::SequenceNode& lens = *sequence.add_nodes();
    lens.set_name(lenses[node.name()] = BindingText(node.name() + ":lens"));
    lens.set_parent(node.name());
    Append(turn, *lens.mutable_rotation());
    lens.set_allocated_camera(node.release_camera());
  }
  for (v1::Cut& cut : *sequence.mutable_cuts()) {
    if (lenses.contains(cut.camera())) cut.set_camera(lenses[cut.camera()]);
  }
  for (v1::Clip& clip : *sequence.mutable_clips()) {
    const EntryPtr& played = original_->Find(ResolveReference(asset.name(), clip.asset()));
    const v1::Binding drives = played ? BindingOf(clip, played->spec()) : clip.drives();
    if (drives.property() == "fov" && lenses.contains(drives.node()))
      clip.mutable_drives()->set_node(lenses[drives.node()]);
  }
  if (!lenses.empty()) Note(asset, "puts each camera on a child, NODE:lens, that keeps its view");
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
    TurnPassengers(asset);
    TurnCameras(asset);
  }
  imported_.lines.resize(count);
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
