#include "curvecast/client/formats/export/glb_sequence.h"

#include <algorithm>

namespace curvecast {
namespace {

using SequenceJson = GltfDocument::Json;

// The numbers of one channel, as the file has them.
struct SamplerData {
  std::vector<float> seconds;
  std::vector<float> output;
  const char* interpolation;
};

Result<SamplerData> SamplerDataOf(const KeyedSequence::Channel& channel) {
  const KeyedCurve& curve = channel.curve;
  const bool is_cubic = curve.way == KeyedCurve::Way::kCubic;
  std::vector<double> times_ms;
  std::vector<double> numbers;
  // glTF's tangents are per second.
  const auto add_tangent = [&](const KeyValue& slope) {
    for (const double per_ms : slope) numbers.push_back(1000 * per_ms);
  };
  for (const KeyedCurve::Keyframe& key : curve.keys) {
    times_ms.push_back(key.time_ms);
    if (is_cubic) add_tangent(key.in_slope);
    numbers.insert(numbers.end(), key.value.begin(), key.value.end());
    if (is_cubic) add_tangent(key.out_slope);
  }
  if (auto fit = CheckFitFloats(Quoted(channel.property), numbers); !fit) return Forward(fit);
  auto seconds = GltfSeconds(times_ms);
  if (!seconds) return Forward(seconds);
  return SamplerData{std::move(*seconds),
                     curve.is_rotation && !is_cubic
                         ? GltfQuaternions(numbers)
                         : std::vector<float>(numbers.begin(), numbers.end()),
                     is_cubic                              ? "CUBICSPLINE"
                     : curve.way == KeyedCurve::Way::kStep ? "STEP"
                                                           : "LINEAR"};
}

// glTF requires a near plane beyond 0, and of an orthographic camera a far one too.
SequenceJson CameraJsonOf(const v1::Lens& lens, double fov) {
  const bool is_flat = lens.has_height();
  const double usual_near = lens.has_far_plane() ? std::min(0.1, lens.far_plane() / 2) : 0.1;
  const bool has_near = lens.near_plane() > 0 || (is_flat && lens.has_near_plane());
  SequenceJson view = {{"znear", has_near ? lens.near_plane() : usual_near}};
  if (lens.has_far_plane() || is_flat)
    view["zfar"] = lens.has_far_plane() ? lens.far_plane() : lens.near_plane() + 100'000;
  if (is_flat) {
    view["xmag"] = lens.height() / 2 * (lens.has_aspect() ? lens.aspect() : 1);
    view["ymag"] = lens.height() / 2;
  } else {
    view["yfov"] = fov;
    if (lens.has_aspect()) view["aspectRatio"] = lens.aspect();
  }
  const char* const type = is_flat ? "orthographic" : "perspective";
  return {{"type", type}, {type, view}};
}

SequenceJson TimelineJsonOf(const v1::Sequence& timeline) {
  SequenceJson json = {{"duration_ms", timeline.duration_ms()},
                       {"wrap", v1::Wrap::Mode_Name(timeline.wrap())}};
  for (const v1::Cut& cut : timeline.cuts())
    json["cuts"].push_back({{"time_ms", cut.time_ms()}, {"camera", cut.camera()}});
  for (const v1::Marker& marker : timeline.markers())
    json["markers"].push_back({{"time_ms", marker.time_ms()}, {"name", marker.name()}});
  return json;
}

bool IsOfNodes(std::string_view property) {
  return property == "translation" || property == "rotation" || property == "scale" ||
         property == "weights";
}

bool IsOfLens(const KeyedSequence& sequence, const KeyedSequence::Channel& channel) {
  return channel.property == "fov" && sequence.nodes[channel.node].fov &&
         !sequence.lenses[channel.node].has_height();
}

// A glTF animation needs a channel, and players take its length from those that they know.
void HoldANodeIfNoneMoves(KeyedSequence& sequence) {
  if (std::ranges::any_of(sequence.channels, IsOfNodes, &KeyedSequence::Channel::property)) return;
  if (sequence.nodes.empty()) {
    sequence.nodes.emplace_back();
    sequence.lenses.emplace_back();
  }
  const auto& place = sequence.nodes[0].rest.translation.at;
  KeyedCurve still{KeyedCurve::Way::kStep, false, {{0, {place.begin(), place.end()}}}};
  if (const double end_ms = sequence.timeline.duration_ms(); end_ms > 0)
    still.keys.push_back({end_ms, still.keys[0].value});
  sequence.channels.push_back({0, "translation", std::move(still)});
}

}  // namespace

// Only a mesh has morph weights, so they get one triangle with no area.
size_t GlbSequenceWriter::AddMorphMesh(size_t morph_targets) {
  const SequenceJson points = {
      {"POSITION", document_.AddFloats(std::vector<float>(9), 3, GltfDocument::kVertices)}};
  // Several attributes may read one view only if it gives their stride.
  const size_t view = document_.At("accessors", points["POSITION"])["bufferView"];
  document_.At("bufferViews", view)["byteStride"] = 12;
  SequenceJson mesh;
  mesh["primitives"].push_back(
      {{"attributes", points}, {"targets", std::vector<SequenceJson>(morph_targets, points)}});
  return document_.Add("meshes", std::move(mesh));
}

size_t GlbSequenceWriter::AddNode(const KeyedSequence& sequence, int index,
                                  std::optional<size_t> parent, size_t morph_targets) {
  const SequenceNode& node = sequence.nodes[index];
  const NodePose usual;
  SequenceJson json = {{"name", node.name}};
  if (node.rest.translation != usual.translation) json["translation"] = node.rest.translation.at;
  if (node.rest.rotation != usual.rotation) json["rotation"] = node.rest.rotation.at;
  if (node.rest.scale != usual.scale) json["scale"] = node.rest.scale.at;
  SequenceJson camera = node.fov ? CameraJsonOf(sequence.lenses[index], *node.fov) : nullptr;

  const auto [known, is_new] = nodes_.try_emplace(fmt::format(
      "{} {} {} {}", parent.value_or(SIZE_MAX), morph_targets, json.dump(), camera.dump()));
  if (!is_new) return known->second;
  if (node.fov) {
    camera["name"] = node.name;
    json["camera"] = document_.Add("cameras", std::move(camera));
  }
  if (morph_targets > 0) json["mesh"] = AddMorphMesh(morph_targets);
  return known->second = document_.AddNode(std::move(json), parent);
}

std::vector<size_t> GlbSequenceWriter::AddNodes(const KeyedSequence& sequence) {
  std::vector<size_t> morph_targets(sequence.nodes.size());
  for (const KeyedSequence::Channel& channel : sequence.channels) {
    if (channel.property == "weights")
      morph_targets[channel.node] = channel.curve.keys[0].value.size();
  }
  std::vector<size_t> indices(sequence.nodes.size(), SIZE_MAX);
  for (int start = 0; start < std::ssize(indices); ++start) {
    std::vector<int> missing;
    for (int node = start; node >= 0 && indices[node] == SIZE_MAX;
         node = sequence.nodes[node].parent)
      missing.push_back(node);
    for (; !missing.empty(); missing.pop_back()) {
      const int node = missing.back();
      const int parent = sequence.nodes[node].parent;
      indices[node] =
          AddNode(sequence, node, parent < 0 ? std::nullopt : std::optional(indices[parent]),
                  morph_targets[node]);
    }
  }
  return indices;
}

Result<size_t> GlbSequenceWriter::Add(const Snapshot& assets, const Entry& entry,
                                      const v1::BakeJob& job) {
  Result<KeyedSequence> sequence = KeyedSequenceOf(assets, entry, job);
  if (!sequence) return Forward(sequence);
  HoldANodeIfNoneMoves(*sequence);
  std::vector<SamplerData> samplers;
  for (const KeyedSequence::Channel& channel : sequence->channels) {
    SequenceNode& node = sequence->nodes[channel.node];
    Result<SamplerData> data = SamplerDataOf(channel);
    if (!data) return Forward(data, "node " + Quoted(node.name));
    samplers.push_back(std::move(*data));
    // For players that do not know the extension.
    const double first = channel.curve.keys[0].value[0];
    if (IsOfLens(*sequence, channel) && first > 0 && first < 3.14) node.fov = first;
  }

  const std::vector<size_t> nodes = AddNodes(*sequence);
  SequenceJson animation = {{"name", entry.spec().name()}};
  SequenceJson own = TimelineJsonOf(sequence->timeline);
  own["nodes"] = nodes;
  size_t keys = 0;
  for (size_t i = 0; i < samplers.size(); ++i) {
    const KeyedSequence::Channel& channel = sequence->channels[i];
    const size_t node = nodes[channel.node];
    const bool is_vector = IsOfNodes(channel.property) && channel.property != "weights";
    const size_t width = is_vector ? channel.curve.keys[0].value.size() : 1;
    keys += samplers[i].seconds.size();
    SequenceJson sampler = {{"input", document_.AddFloats(samplers[i].seconds, 1)},
                            {"output", document_.AddFloats(samplers[i].output, width)},
                            {"interpolation", samplers[i].interpolation}};
    SequenceJson target = {{"node", node}, {"path", channel.property}};
    if (IsOfLens(*sequence, channel)) {
      constexpr const char* kExtension = "KHR_animation_pointer";
      document_.UseExtension(kExtension);
      const size_t camera = document_.At("nodes", node)["camera"];
      target = {{"path", "pointer"}};
      target["extensions"][kExtension]["pointer"] =
          fmt::format("/cameras/{}/perspective/yfov", camera);
    } else if (!IsOfNodes(channel.property)) {
      sampler["node"] = node;
      sampler["property"] = channel.property;
      own["properties"].push_back(std::move(sampler));
      continue;
    }
    const size_t index = animation["samplers"].size();
    animation["samplers"].push_back(std::move(sampler));
    animation["channels"].push_back({{"sampler", index}, {"target", std::move(target)}});
  }
  animation["extras"] = {{"start_ms", sequence->start_ms}, {"curvecast", std::move(own)}};
  document_.Add("animations", std::move(animation));
  return keys;
}

}  // namespace curvecast
