#include "curvecast/client/formats/import/gltf/gltf.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/clip_sequences.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/gltf/gltf_accessors.h"
#include "curvecast/client/formats/import/gltf/gltf_nodes.h"
#include "curvecast/client/formats/import/key_times.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

constexpr size_t kMostValues = 4;
// A few bytes of sparse accessor can claim millions of morph targets.
constexpr size_t kMostTracks = 200'000;
// In all, since every sequence has the cameras.
constexpr size_t kMostSequenceNodes = 1'000'000;

// The keys of one channel.
struct Curve {
  v1::Key::Interp interp = v1::Key::LINEAR;
  std::vector<double> times_ms;
  // For each key, `width` values; under HERMITE, between as many in-tangents and out-tangents.
  std::vector<double> numbers;
  size_t width = 0;
};

Result<v1::Key::Interp> InterpOf(const JsonDocument& sampler) {
  const std::string_view name = TextOf(sampler, "interpolation");
  if (name == "LINEAR" || MemberOf(sampler, "interpolation").is_null()) return v1::Key::LINEAR;
  if (name == "STEP") return v1::Key::STEP;
  if (name == "CUBICSPLINE") return v1::Key::HERMITE;
  return InvalidArgument("interpolation: must be LINEAR, STEP or CUBICSPLINE, got {}",
                         Quoted(name));
}

Result<Curve> ReadCurve(const JsonDocument& sampler, std::string_view property,
                        GltfAccessors& accessors) {
  const Result<v1::Key::Interp> interp = InterpOf(sampler);
  if (!interp) return Forward(interp);
  const Result<std::vector<double>> seconds = accessors.Read(sampler, "input", 1);
  if (!seconds) return Forward(seconds);
  if (seconds->empty()) return Curve();
  const size_t element = property == "rotation"                             ? 4
                         : property == "translation" || property == "scale" ? 3
                                                                            : 1;
  Result<std::vector<double>> numbers = accessors.Read(sampler, "output", element);
  if (!numbers) return Forward(numbers);

  const size_t slots = seconds->size() * (*interp == v1::Key::HERMITE ? 3 : 1);
  const size_t width =
      element == 1 && property != "fov" ? std::max<size_t>(numbers->size() / slots, 1) : element;
  if (numbers->size() != slots * width) {
    return InvalidArgument("output: must have {} elements for {} keys, got {}",
                           slots * width / element, seconds->size(), numbers->size() / element);
  }
  Curve curve = {*interp, KeyTimesMs(*seconds), std::move(*numbers), width};
  const std::vector<double>& times_ms = curve.times_ms;
  if (const auto late = std::is_sorted_until(times_ms.begin(), times_ms.end());
      late != times_ms.end()) {
    return InvalidArgument("input: times must rise, but key {} is at {} ms, after one at {} ms",
                           late - times_ms.begin(), *late, *(late - 1));
  }
  return curve;
}

// Fills `track` with up to four of the curve's values, from number `first` on.
void FillTrack(const Curve& curve, size_t first, v1::Track& track) {
  const size_t last = std::min(first + kMostValues, curve.width);
  for (size_t i = 0; i < curve.times_ms.size(); ++i) {
    v1::Key& key = *track.add_keys();
    key.set_time_ms(curve.times_ms[i]);
    key.set_interp(curve.interp);
    for (size_t part = first; part < last; ++part) {
      const auto number = [&](size_t slot) { return curve.numbers[slot * curve.width + part]; };
      if (curve.interp != v1::Key::HERMITE) {
        key.add_value(number(i));
        continue;
      }
      // Tangents are per second.
      key.add_in_slope(number(3 * i) / 1000);
      key.add_value(number(3 * i + 1));
      key.add_out_slope(number(3 * i + 2) / 1000);
    }
  }
}

Quantity QuantityOf(std::string_view property) {
  if (property == "translation") return Quantity::kPosition;
  return property == "scale" ? Quantity::kScale : Quantity::kOther;
}

bool IsNodePath(std::string_view path) {
  return path == "translation" || path == "rotation" || path == "scale" || path == "weights";
}

// Takes `prefix` and the index after it off the front of a JSON pointer.
std::optional<size_t> TakeIndexAfter(std::string_view prefix, std::string_view& pointer) {
  if (!pointer.starts_with(prefix)) return std::nullopt;
  size_t index = 0;
  const char* const end = pointer.data() + pointer.size();
  const auto [rest, error] = std::from_chars(pointer.data() + prefix.size(), end, index);
  if (error != std::errc()) return std::nullopt;
  pointer.remove_prefix(rest - pointer.data());
  return index;
}

// Reads what only the extras of an animation that Curvecast wrote can say.
void ReadTimelineExtras(const JsonDocument& own, v1::Sequence& sequence) {
  if (const auto duration_ms = NumberIn(MemberOf(own, "duration_ms")))
    sequence.set_duration_ms(*duration_ms);
  if (v1::Wrap::Mode wrap{}; v1::Wrap::Mode_Parse(std::string(TextOf(own, "wrap")), &wrap))
    sequence.set_wrap(wrap);
  for (const JsonDocument& item : GltfList(own, "cuts")) {
    v1::Cut& cut = *sequence.add_cuts();
    cut.set_time_ms(NumberOrZero(item, "time_ms").value_or(0));
    cut.set_camera(BindingText(TextOf(item, "camera")));
  }
  for (const JsonDocument& item : GltfList(own, "markers")) {
    v1::Marker& marker = *sequence.add_markers();
    marker.set_time_ms(NumberOrZero(item, "time_ms").value_or(0));
    marker.set_name(AsUtf8(TextOf(item, "name")));
  }
}

// Gathers the tracks and notes of one document, which must outlive it.
class AnimationReader {
 public:
  AnimationReader(const JsonDocument& root, std::optional<std::string_view> binary_chunk,
                  const FilePath& path)
      : root_(root), accessors_(root, binary_chunk, path), nodes_(root) {}

  Result<Imported> Read() && {
    const std::string_view version = TextOf(MemberOf(root_, "asset"), "version");
    if (!version.starts_with('2')) {
      return InvalidArgument("asset.version: must be glTF 2.0, got {}", Quoted(version));
    }
    const JsonDocument::array_t& animations = GltfList(root_, "animations");
    if (animations.empty()) imported_.notes.emplace_back("the model has no animations");
    const std::vector<std::string> names = GltfFolderNames(animations, "animation");
    for (size_t i = 0; i < animations.size(); ++i) {
      if (auto read = ReadAnimation(animations[i], names[i]); !read) return Forward(read);
    }
    return std::move(imported_);
  }

 private:
  Result<> ReadAnimation(const JsonDocument& animation, const std::string& name) {
    const JsonDocument& own = MemberOf(MemberOf(animation, "extras"), "curvecast");
    nodes_.Begin(own);
    clip_ = {.name = name};
    driven_.clear();
    const JsonDocument::array_t& channels = GltfList(animation, "channels");
    const std::string label = "animation " + Quoted(name);
    if (channels.empty()) imported_.notes.push_back(label + ": skipped, as it has no channels");
    for (size_t i = 0; i < channels.size(); ++i) {
      where_ = fmt::format("{}: channels[{}]", label, i);
      if (auto read = ReadChannel(animation, channels[i]); !read) return Forward(read, where_);
    }
    const JsonDocument::array_t& properties = GltfList(own, "properties");
    for (size_t i = 0; i < properties.size(); ++i) {
      where_ = fmt::format("{}: extras.curvecast.properties[{}]", label, i);
      // Another program may have kept the extras, but not the accessors that they name.
      if (auto read = ReadProperty(properties[i]); !read) Skip(read.error().message);
    }
    if (clip_.played.empty()) return {};
    if (sequence_nodes_ > kMostSequenceNodes) {
      imported_.notes.push_back(label + ": has no sequence, as the file makes too many nodes");
      return {};
    }
    ReadTimelineExtras(own, clip_.sequence);
    nodes_.AddTo(clip_.sequence, driven_);
    sequence_nodes_ += clip_.sequence.nodes_size();
    imported_.clips.push_back(std::move(clip_));
    return {};
  }

  void Skip(std::string_view reason) {
    imported_.notes.push_back(fmt::format("{}: skipped, as {}", where_, reason));
  }

  // The node and the property that a channel of KHR_animation_pointer animates, if it is of use.
  [[nodiscard]] std::optional<size_t> Follow(std::string_view pointer,
                                             std::string_view& property) const {
    if (const auto camera = TakeIndexAfter("/cameras/", pointer)) {
      property = "fov";
      return pointer == "/perspective/yfov" ? nodes_.NodeOfCamera(*camera) : std::nullopt;
    }
    const auto node = TakeIndexAfter("/nodes/", pointer);
    if (!node || *node >= GltfList(root_, "nodes").size() || pointer.empty()) return std::nullopt;
    property = pointer.substr(1);
    return IsNodePath(property) ? node : std::nullopt;
  }

  Result<> ReadChannel(const JsonDocument& animation, const JsonDocument& channel) {
    const JsonDocument& target = MemberOf(channel, "target");
    std::string_view property = TextOf(target, "path");
    std::optional<size_t> node;
    if (property == "pointer") {
      const std::string_view pointer =
          TextOf(MemberOf(MemberOf(target, "extensions"), "KHR_animation_pointer"), "pointer");
      node = Follow(pointer, property);
      if (!node) Skip("it animates " + Quoted(pointer) + " through KHR_animation_pointer");
    } else if (!IsNodePath(property)) {
      Skip("it animates the unknown property " + Quoted(property));
    } else if (MemberOf(target, "node").is_null()) {
      Skip("it has no node");
    } else {
      const Result<size_t> index = GltfIndex(target, "node", MemberOf(root_, "nodes"));
      if (!index) return Forward(index, "target");
      node = *index;
    }
    if (!node) return {};
    const JsonDocument& samplers = MemberOf(animation, "samplers");
    const Result<size_t> sampler = GltfIndex(channel, "sampler", samplers);
    if (!sampler) return Forward(sampler);
    const Result<Curve> curve = ReadCurve(samplers[*sampler], property, accessors_);
    if (!curve) return Forward(curve, fmt::format("samplers[{}]", *sampler));
    return AddTracks(*curve, *node, property);
  }

  // `item` is a sampler that also has a node and a property.
  Result<> ReadProperty(const JsonDocument& item) {
    const Result<size_t> node = GltfIndex(item, "node", MemberOf(root_, "nodes"));
    if (!node) return Forward(node);
    const std::string_view property = TextOf(item, "property");
    const Result<Curve> curve = ReadCurve(item, property, accessors_);
    if (!curve) return Forward(curve);
    return AddTracks(*curve, *node, property);
  }

  Result<> AddTracks(const Curve& curve, size_t node, std::string_view property) {
    if (curve.times_ms.empty()) Skip("it has no keys");
    for (size_t first = 0; first < curve.width; first += kMostValues) {
      if (imported_.assets.size() == kMostTracks) {
        return InvalidArgument("the file makes more than {} tracks", kMostTracks);
      }
      const std::string part =
          first == 0 ? std::string(property) : fmt::format("{}_from_{}", property, first);
      clip_.played.push_back(imported_.assets.size());
      driven_.insert(node);
      v1::Asset& asset = imported_.assets.emplace_back();
      asset.set_name(fmt::format("{}/{}/{}", clip_.name, nodes_.FolderOf(node), part));
      asset.mutable_track()->set_rotation(property == "rotation");
      FillTrack(curve, first, *asset.mutable_track());
      SetDrives(nodes_.NameOf(node), part, asset);
      imported_.quantities.push_back(QuantityOf(property));
    }
    return {};
  }

  const JsonDocument& root_;
  GltfAccessors accessors_;
  GltfNodes nodes_;
  Imported imported_;
  size_t sequence_nodes_ = 0;
  // The animation that is being read, and the part of it for messages.
  ImportedClip clip_;
  std::set<size_t> driven_;
  std::string where_;
};

struct GlbChunks {
  std::optional<std::string_view> json;
  std::optional<std::string_view> binary;
};

Result<GlbChunks> SplitGlb(std::string_view bytes) {
  constexpr size_t kHeaderSize = 12;
  constexpr size_t kChunkHeaderSize = 8;
  if (bytes.size() < kHeaderSize) return InvalidArgument("the GLB file is cut short in its header");
  if (const uint32_t version = LittleEndian(bytes.substr(4, 4)); version != 2) {
    return InvalidArgument("the GLB version must be 2, got {}", version);
  }
  const size_t length = LittleEndian(bytes.substr(8, 4));
  if (length > bytes.size()) {
    return InvalidArgument("the GLB file is cut short: it has {} of {} bytes", bytes.size(),
                           length);
  }
  GlbChunks chunks;
  for (size_t at = kHeaderSize; at + kChunkHeaderSize <= length;) {
    const size_t size = LittleEndian(bytes.substr(at, 4));
    const std::string_view type = bytes.substr(at + 4, 4);
    if (size > length - at - kChunkHeaderSize) {
      return InvalidArgument("the GLB chunk at byte {} runs past the end of the file", at);
    }
    const std::string_view chunk = bytes.substr(at + kChunkHeaderSize, size);
    if (type == "JSON" && !chunks.json) chunks.json = chunk;
    if (type == std::string_view("BIN\0", 4) && !chunks.binary) chunks.binary = chunk;
    at += kChunkHeaderSize + size;
  }
  if (!chunks.json) return InvalidArgument("the GLB file has no JSON chunk");
  return chunks;
}

}  // namespace

Result<Imported> ReadGltf(const JsonDocument& document, const FilePath& path,
                          const ImportOptions& /*options*/) {
  return AnimationReader(document, std::nullopt, path).Read();
}

Result<Imported> ReadGlb(const std::string_view& bytes, const FilePath& path,
                         const ImportOptions& /*options*/) {
  const Result<GlbChunks> chunks = SplitGlb(bytes);
  if (!chunks) return Forward(chunks);
  // Some exporters pad the JSON with zeros, in place of spaces.
  std::string_view json = *chunks->json;
  while (json.ends_with('\0')) json.remove_suffix(1);
  const Result<JsonDocument> document = ParseJson(AsUtf8(Trim(json)));
  if (!document) return Forward(document, "the JSON chunk");
  return AnimationReader(*document, chunks->binary, path).Read();
}

}  // namespace curvecast
