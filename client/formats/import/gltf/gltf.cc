#include "curvecast/client/formats/import/gltf/gltf.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/gltf/gltf_accessors.h"
#include "curvecast/client/formats/import/key_times.h"
#include "curvecast/client/formats/import/names.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

constexpr size_t kMostValues = 4;
// A few bytes of sparse accessor can claim millions of morph targets.
constexpr size_t kMostTracks = 200'000;

// The keys of one channel.
struct Curve {
  v1::Key::Interp interp = v1::Key::LINEAR;
  std::vector<double> times_ms;
  // For each key, `width` values; under HERMITE, between as many in-tangents and out-tangents.
  std::vector<double> numbers;
  size_t width = 0;
};

const JsonDocument::array_t& ListOf(const JsonDocument& object, std::string_view key) {
  static const JsonDocument::array_t kNone;
  const JsonDocument& list = MemberOf(object, key);
  return list.is_array() ? list.get_ref<const JsonDocument::array_t&>() : kNone;
}

// A folder name for each of `items`. Repeats are numbered among all of them, animated or not, so
// that animating one more node renames no track.
std::vector<std::string> NamesOf(const JsonDocument::array_t& items, std::string_view noun) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const JsonDocument& item : items) names.emplace_back(TextOf(item, "name"));
  return DistinctFolderNames(names, noun);
}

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
  const size_t element = property == "weights" ? 1 : property == "rotation" ? 4 : 3;
  Result<std::vector<double>> numbers = accessors.Read(sampler, "output", element);
  if (!numbers) return Forward(numbers);

  const size_t slots = seconds->size() * (*interp == v1::Key::HERMITE ? 3 : 1);
  const size_t width =
      property == "weights" ? std::max<size_t>(numbers->size() / slots, 1) : element;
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

// Why a channel with this `target` is of no use, if it is not.
std::optional<std::string> ReasonToSkip(const JsonDocument& target) {
  const std::string_view property = TextOf(target, "path");
  if (property == "pointer") {
    const JsonDocument& pointer = MemberOf(MemberOf(target, "extensions"), "KHR_animation_pointer");
    return "it animates " + Quoted(TextOf(pointer, "pointer")) + " through KHR_animation_pointer";
  }
  if (property != "translation" && property != "rotation" && property != "scale" &&
      property != "weights") {
    return "it animates the unknown property " + Quoted(property);
  }
  if (MemberOf(target, "node").is_null()) return "it has no node";
  return std::nullopt;
}

// Gathers the tracks and notes of one document, which must outlive it.
class AnimationReader {
 public:
  AnimationReader(const JsonDocument& root, std::optional<std::string_view> binary_chunk,
                  const FilePath& path)
      : root_(root),
        accessors_(root, binary_chunk, path),
        node_names_(NamesOf(ListOf(root, "nodes"), "node")) {}

  Result<Imported> Read() && {
    const std::string_view version = TextOf(MemberOf(root_, "asset"), "version");
    if (!version.starts_with('2')) {
      return InvalidArgument("asset.version: must be glTF 2.0, got {}", Quoted(version));
    }
    const JsonDocument::array_t& animations = ListOf(root_, "animations");
    if (animations.empty()) imported_.notes.emplace_back("the model has no animations");
    const std::vector<std::string> names = NamesOf(animations, "animation");
    for (size_t i = 0; i < animations.size(); ++i) {
      const JsonDocument::array_t& channels = ListOf(animations[i], "channels");
      const std::string label = "animation " + Quoted(names[i]);
      if (channels.empty()) imported_.notes.push_back(label + ": skipped, as it has no channels");
      for (size_t c = 0; c < channels.size(); ++c) {
        const std::string where = fmt::format("{}: channels[{}]", label, c);
        const Result<> read = ReadChannel(animations[i], channels[c], names[i], where);
        if (!read) return Forward(read, where);
      }
    }
    return std::move(imported_);
  }

 private:
  Result<> ReadChannel(const JsonDocument& animation, const JsonDocument& channel,
                       std::string_view folder, std::string_view where) {
    const auto skip = [&](std::string_view reason) {
      imported_.notes.push_back(fmt::format("{}: skipped, as {}", where, reason));
      return Result<>();
    };
    const JsonDocument& target = MemberOf(channel, "target");
    if (const std::optional<std::string> reason = ReasonToSkip(target)) return skip(*reason);
    const Result<size_t> node = GltfIndex(target, "node", MemberOf(root_, "nodes"));
    if (!node) return Forward(node, "target");
    const JsonDocument& samplers = MemberOf(animation, "samplers");
    const Result<size_t> sampler = GltfIndex(channel, "sampler", samplers);
    if (!sampler) return Forward(sampler);
    const std::string_view property = TextOf(target, "path");
    const Result<Curve> curve = ReadCurve(samplers[*sampler], property, accessors_);
    if (!curve) return Forward(curve, fmt::format("samplers[{}]", *sampler));
    if (curve->times_ms.empty()) return skip("it has no keys");

    const std::string name = fmt::format("{}/{}/{}", folder, node_names_[*node], property);
    for (size_t first = 0; first < curve->width; first += kMostValues) {
      if (imported_.assets.size() == kMostTracks) {
        return InvalidArgument("the file makes more than {} tracks", kMostTracks);
      }
      v1::Asset& asset = imported_.assets.emplace_back();
      asset.set_name(first == 0 ? name : fmt::format("{}_from_{}", name, first));
      asset.mutable_track()->set_rotation(property == "rotation");
      FillTrack(*curve, first, *asset.mutable_track());
      imported_.quantities.push_back(QuantityOf(property));
    }
    return {};
  }

  const JsonDocument& root_;
  GltfAccessors accessors_;
  std::vector<std::string> node_names_;
  Imported imported_;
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
