#include "curvecast/core/world/assets/sequence_builder.h"

#include <map>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/dolly_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/assets/sequence_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

constexpr int kMostNodes = 10'000;
constexpr int kMostClips = 100'000;
constexpr size_t kMostFirings = 100'000;
// Any sum or product of two such is finite.
constexpr double kLargestInSequence = 1e100;

Mention MentionOfClip(const v1::Sequence& spec, int index, const char* prefix) {
  return {
      fmt::format("{}clips[{}].asset", prefix, index), &spec.clips(index).asset(),
      v1::Asset::kTrack,
      KindBit(v1::Asset::kFrameTrack) | KindBit(v1::Asset::kMover) | KindBit(v1::Asset::kDolly)};
}

Result<> CheckNodeText(const char* field, const std::string& text) {
  if (text.size() <= 255) return {};
  return InvalidArgument("{}: must be at most 255 bytes, got {}", field, text.size());
}

// A number of a sequence, and the range that it must be in.
struct RangedNumber {
  const char* field;
  bool given;
  double value;
  double least = -kLargestInSequence;
  const char* rule = "finite";
  double most = kLargestInSequence;
};

Result<> CheckRanges(std::initializer_list<RangedNumber> numbers) {
  for (const RangedNumber& number : numbers) {
    if (!number.given || (number.value >= number.least && number.value <= number.most)) continue;
    return InvalidArgument("{}: must be {}, got {}", number.field, number.rule, number.value);
  }
  return {};
}

Result<> CheckLens(const v1::Lens& lens) {
  constexpr double kLeast = 1e-100;
  return CheckRanges(
      {{"camera.fov", lens.has_fov(), lens.fov(), kLeast, "radians between 0 and pi", kPi - 1e-9},
       {"camera.near_plane", lens.has_near_plane(), lens.near_plane(), 0, "0 or more"},
       {"camera.far_plane", lens.has_far_plane(), lens.far_plane(),
        lens.near_plane() * (1 + 1e-15) + kLeast, "beyond near_plane"},
       {"camera.aspect", lens.has_aspect(), lens.aspect(), kLeast, "positive"},
       {"camera.height", lens.has_height(), lens.height(), kLeast, "positive"}});
}

// Bit n of `sizes` is set if it may have n numbers. Those that it lacks stay as they are in `out`.
Result<> ReadRest(const char* field, const Numbers& numbers, unsigned sizes, const char* sizes_text,
                  double* out) {
  if (numbers.size() > 4 || (sizes >> numbers.size() & 1) == 0)
    return InvalidArgument("{}: must have {} numbers, got {}", field, sizes_text, numbers.size());
  for (const double number : numbers) {
    if (auto ok = CheckRanges({{field, true, number}}); !ok) return ok;
    *out++ = number;
  }
  return {};
}

Result<> ReadNode(const v1::SequenceNode& spec, SequenceNode& node) {
  NodePose& rest = node.rest;
  for (const Result<>& ok :
       {CheckNodeText("name", spec.name()), CheckLens(spec.camera()),
        ReadRest("translation", spec.translation(), 0b1101, "2 or 3", rest.translation.at.data()),
        ReadRest("rotation", spec.rotation(), 0b10011, "1 or 4", rest.rotation.at.data()),
        ReadRest("scale", spec.scale(), 0b1111, "1, 2 or 3", rest.scale.at.data())}) {
    if (!ok) return ok;
  }
  if (spec.rotation_size() == 1) rest.rotation = FromEuler({0, 0, spec.rotation(0)});
  if (rest.rotation == Vec4{}) return InvalidArgument("rotation: must not be zero");
  rest.rotation = Normalized(rest.rotation);
  if (spec.scale_size() == 1) rest.scale = {spec.scale(0), spec.scale(0), spec.scale(0)};
  node.name = spec.name();
  if (spec.has_camera()) node.fov = spec.camera().has_fov() ? spec.camera().fov() : kUsualFov;
  return {};
}

// What a clip takes of its asset.
struct ClipSource {
  enum Part { kValue, kUnitValue, kFacing, kCameraFacing, kFov };

  Vec4 operator()(double time_ms) const {
    if (part == kFov) return Widen(static_cast<const DollyAsset&>(*asset).ShotAt(time_ms).fov);
    const Reading reading = asset->timed()->Read(time_ms);
    if (part == kValue) return reading.position;
    if (part == kUnitValue) return Normalized(reading.position);
    if (asset->dimensions() == 2) return Widen(reading.heading);
    // A camera looks along -Z, so it makes half a turn about Y.
    return part == kFacing ? reading.orientation : Compose(reading.orientation, {0, 1, 0, 0});
  }

  AssetPtr asset;
  Part part;
};

void NameTrack(const TimedAsset& asset, SequenceClip& clip) {
  if (asset.kind() != std::string_view("track")) return;
  if (asset.dimensions() == 3) clip.track = &static_cast<const TrackAsset<Vec3>&>(asset).track();
  if (asset.dimensions() == 4) clip.track = &static_cast<const TrackAsset<Vec4>&>(asset).track();
}

class SequenceBuilder {
 public:
  SequenceBuilder(const v1::Asset& asset, const PartFinder& parts)
      : owner_(asset.name()), spec_(asset.sequence()), parts_(parts) {}

  Result<AssetPtr> Build() {
    if (spec_.clips_size() > kMostClips)
      return InvalidArgument("clips: must be at most {}, got {}", kMostClips, spec_.clips_size());
    for (const auto step : {&SequenceBuilder::FindAssets, &SequenceBuilder::ReadNodes,
                            &SequenceBuilder::ReadClips, &SequenceBuilder::ReadTimeline}) {
      if (auto ok = (this->*step)(); !ok) return Forward(ok);
    }
    auto sequence = Sequence::Create(std::move(nodes_), std::move(clips_), std::move(cuts_));
    if (!sequence) return Forward(sequence);
    auto markers = ReadMarkers(spec_.markers(), [&](std::span<const double> times_ms) {
      return ScheduleAll(*sequence, {times_ms.begin(), times_ms.end()});
    });
    if (!markers) return Forward(markers);
    markers->names.insert(markers->names.end(), clip_markers_.begin(), clip_markers_.end());
    return std::make_shared<SequenceAsset>(std::move(*sequence), duration_ms_, ToWrap(spec_.wrap()),
                                           std::move(*markers), spec_.wait_to_play());
  }

 private:
  Result<> FindAssets() {
    for (int i = 0; i < spec_.clips_size(); ++i) {
      auto part = CompiledPart(owner_, MentionOfClip(spec_, i, ""), parts_);
      if (!part) return Forward(part);
      assets_.push_back(std::move(*part));
      if (spec_.nodes().empty()) index_of_.emplace(DrivenBy(i).node(), 0);
    }
    return {};
  }

  [[nodiscard]] v1::Binding DrivenBy(int index) const {
    const v1::Clip& clip = spec_.clips(index);
    return BindingOf(clip, *parts_(ResolveReference(owner_, clip.asset())).spec);
  }

  Result<int> NodeNamed(const char* field, const std::string& name) const {
    const auto found = index_of_.find(name);
    if (found != index_of_.end()) return found->second;
    return InvalidArgument("{}: there is no node {}", field, Quoted(name));
  }

  Result<> ReadNodes() {
    nodes_.resize(index_of_.size() + spec_.nodes_size());
    if (nodes_.size() > kMostNodes)
      return InvalidArgument("nodes: must be at most {}, got {}", kMostNodes, nodes_.size());
    int next = 0;
    for (auto& [name, index] : index_of_) nodes_[index = next++].name = name;
    for (int i = 0; i < spec_.nodes_size(); ++i) {
      const std::string& name = spec_.nodes(i).name();
      auto ok = ReadNode(spec_.nodes(i), nodes_[i]);
      if (ok && !index_of_.emplace(name, i).second)
        ok = InvalidArgument("name: {} comes twice", Quoted(name));
      if (!ok) return InvalidArgument("nodes[{}].{}", i, ok.error().message);
    }
    for (int i = 0; i < spec_.nodes_size(); ++i) {
      if (!spec_.nodes(i).has_parent()) continue;
      const auto parent = NodeNamed("parent", spec_.nodes(i).parent());
      if (!parent) return InvalidArgument("nodes[{}].{}", i, parent.error().message);
      nodes_[i].parent = *parent;
    }
    return {};
  }

  Result<> ReadClips() {
    // Dollies go first, since they make cameras of the nodes that the others may turn.
    for (const bool dollies : {true, false}) {
      for (int i = 0; i < spec_.clips_size(); ++i) {
        if (assets_[i]->columns().Has(v1::Samples::FOV) != dollies) continue;
        if (auto ok = ReadClip(i, dollies); !ok)
          return InvalidArgument("clips[{}].{}", i, ok.error().message);
      }
    }
    return {};
  }

  Result<> ReadClip(int index, bool is_dolly) {
    const v1::Clip& spec = spec_.clips(index);
    const v1::Binding drives = DrivenBy(index);
    const auto node = NodeNamed("drives.node", drives.node());
    for (const Result<>& ok :
         {CheckBinding(drives), node ? Result<>() : Forward(node),
          CheckRanges({{"start_ms", true, spec.start_ms()},
                       {"from_ms", true, spec.from_ms()},
                       {"rate", spec.has_rate(), spec.rate(), 1e-6, "from 1e-6 to 1e6", 1e6},
                       {"duration_ms", true, spec.duration_ms(), 0, "0 or more"}})}) {
      if (!ok) return ok;
    }
    const TimedAsset& asset = *assets_[index]->timed();
    SequenceClip clip{.node = *node,
                      .start_ms = spec.start_ms(),
                      .rate = spec.has_rate() ? spec.rate() : 1,
                      .from_ms = spec.has_from_ms() ? spec.from_ms() : asset.origin_ms(),
                      .duration_ms = spec.has_duration_ms() ? spec.duration_ms() : HUGE_VAL,
                      .label = index};
    const double last_ms =
        asset.EndMs() < HUGE_VAL ? asset.EndMs() : asset.ExtentOn(v1::Axis::TIME_MS)->to;
    const double length_ms =
        spec.has_duration_ms() ? clip.duration_ms : (last_ms - clip.from_ms) / clip.rate;
    duration_ms_ = std::max(duration_ms_, clip.start_ms + std::max(length_ms, 0.0));

    const auto add = [&](const std::string& property, int dimensions, ClipSource::Part part) {
      clip.property = property;
      clip.dimensions = dimensions;
      clip.value = ClipSource{assets_[index], part};
      if (part == ClipSource::kValue) NameTrack(asset, clip);
      clips_.push_back(clip);
    };
    const std::string& property = drives.property();
    const int dimensions = asset.dimensions();
    if (asset.path() == nullptr) {
      if (property.empty())
        return InvalidArgument("drives.property: is required, since {} does not say what it drives",
                               Quoted(spec.asset()));
      const bool needs_unit = property == "rotation" && dimensions == 4 && !asset.is_rotation();
      add(property, dimensions, needs_unit ? ClipSource::kUnitValue : ClipSource::kValue);
      return {};
    }
    std::optional<double>& fov = nodes_[*node].fov;
    if (is_dolly && !fov) fov = kUsualFov;
    const auto wants = [&](const char* name) { return property.empty() || property == name; };
    const size_t before = clips_.size();
    if (wants("rotation") && (dimensions == 2 || dimensions == 3))
      add("rotation", dimensions == 2 ? 1 : 4,
          fov ? ClipSource::kCameraFacing : ClipSource::kFacing);
    if (wants("fov") && is_dolly) add("fov", 1, ClipSource::kFov);
    if (property.empty() || clips_.size() == before)
      add(property.empty() ? "translation" : property, dimensions, ClipSource::kValue);
    return {};
  }

  Result<> ReadTimeline() {
    for (int i = 0; i < spec_.cuts_size(); ++i) {
      const v1::Cut& cut = spec_.cuts(i);
      const auto camera = CheckRanges({{"time_ms", true, cut.time_ms()}}).and_then([&] {
        return NodeNamed("camera", cut.camera());
      });
      if (!camera) return InvalidArgument("cuts[{}].{}", i, camera.error().message);
      cuts_.push_back({cut.time_ms(), *camera});
      duration_ms_ = std::max(duration_ms_, cut.time_ms());
    }
    for (const v1::Marker& marker : spec_.markers()) {
      if (marker.time_ms() <= kLargestInSequence)
        duration_ms_ = std::max(duration_ms_, marker.time_ms());
    }
    if (spec_.has_duration_ms()) duration_ms_ = spec_.duration_ms();
    return CheckRanges({{"duration_ms", true, duration_ms_, 0, "finite, and 0 or more"}});
  }

  // Adds to the times of its own markers those of its clips', for as long as each clip shows.
  Result<EventSchedule> ScheduleAll(const Sequence& sequence, std::vector<double> times_ms) {
    std::vector<double> replaced_ms(spec_.clips_size(), -HUGE_VAL);
    std::vector<const SequenceClip*> clips(spec_.clips_size());
    for (size_t i = 0; i < sequence.clips().size(); ++i) {
      const SequenceClip& clip = sequence.clips()[i];
      clips[clip.label] = &clip;
      replaced_ms[clip.label] = std::max(replaced_ms[clip.label], sequence.ReplacedMs(i));
    }
    for (size_t i = 0; i < clips.size(); ++i) {
      const SequenceClip& clip = *clips[i];
      const Markers& markers = assets_[i]->timed()->markers();
      const double first_ms = std::max(clip.start_ms, 0.0);
      const double last_ms =
          std::min({duration_ms_, replaced_ms[i], clip.start_ms + clip.duration_ms});
      if (last_ms < first_ms || replaced_ms[i] == first_ms) continue;
      internal::Spend(markers.names.size());
      std::vector<bool> opens(markers.names.size());
      const auto fire = [&](const Firing& firing) {
        const double time_ms = std::clamp(
            clip.start_ms + (firing.time_ms - clip.from_ms) / clip.rate, first_ms, last_ms);
        // A loop's end is its start, so a marker that the clip passes at both fires once.
        const bool closes = spec_.wrap() == v1::Wrap::LOOP && time_ms >= duration_ms_ * (1 - 1e-14);
        if (closes && opens[firing.marker]) return;
        if (time_ms == 0) opens[firing.marker] = true;
        const std::string& name = markers.names[firing.marker];
        internal::Hold(200 + 2 * name.size());
        clip_markers_.push_back(name);
        times_ms.push_back(time_ms);
      };
      // The division that gave the clip's length may have rounded down.
      const double to_ms = clip.OwnMs(last_ms);
      const TimeWindow window = {clip.OwnMs(first_ms), to_ms + std::abs(to_ms) * 0x1p-50, true};
      if (!markers.schedule.ForEach(window, kMostFirings, clip_markers_.size(), std::ref(fire)))
        return InvalidArgument("clips[{}]: the clips' markers fire over {} times", i, kMostFirings);
    }
    return EventSchedule::ForTrack(times_ms, 0, duration_ms_, ToWrap(spec_.wrap()));
  }

  const std::string& owner_;
  const v1::Sequence& spec_;
  const PartFinder& parts_;
  // One for each clip of the spec.
  std::vector<AssetPtr> assets_;
  std::map<std::string, int> index_of_;
  std::vector<SequenceNode> nodes_;
  std::vector<SequenceClip> clips_;
  std::vector<SequenceCut> cuts_;
  std::vector<std::string> clip_markers_;
  double duration_ms_ = 0;
};

}  // namespace

Result<> CheckBinding(const v1::Binding& binding) {
  if (auto ok = CheckNodeText("drives.node", binding.node()); !ok) return ok;
  return CheckNodeText("drives.property", binding.property());
}

v1::Binding BindingOf(const v1::Clip& clip, const v1::Asset& played) {
  v1::Binding binding =
      played.has_track() ? played.track().drives() : played.frame_track().drives();
  binding.MergeFrom(clip.drives());
  if (played.has_frame_track() && binding.property().empty()) binding.set_property("frame");
  return binding;
}

constinit const AssetKind kSequenceKind{
    .field = v1::Asset::kSequence,
    .name = "sequence",
    .compile = [](const v1::Asset& spec,
                  const PartFinder& parts) { return SequenceBuilder(spec, parts).Build(); },
    .size =
        [](const v1::Asset& asset) {
          const v1::Sequence& spec = asset.sequence();
          return AssetSize{
              .keys = std::max({spec.clips_size(), spec.markers_size(), spec.cuts_size()}),
              .items = 3 * spec.clips_size() + spec.nodes_size() + spec.cuts_size()};
        },
    .clock = [](const v1::Asset& spec) -> const std::string& { return spec.sequence().clock(); },
    .parts =
        [](const v1::Asset& spec) {
          std::vector<Mention> mentions;
          mentions.reserve(spec.sequence().clips_size());
          for (int i = 0; i < spec.sequence().clips_size(); ++i)
            mentions.push_back(MentionOfClip(spec.sequence(), i, "sequence."));
          return mentions;
        }};

}  // namespace curvecast
