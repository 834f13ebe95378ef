#include "curvecast/client/formats/export/glb.h"

#include <algorithm>
#include <vector>

#include "curvecast/client/formats/export/glb_sequence.h"
#include "curvecast/client/formats/export/gltf_document.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast {
namespace {

using Doubles = google::protobuf::RepeatedField<double>;
using Floats = std::vector<float>;

using GltfJson = GltfDocument::Json;

std::span<const double> SpanOf(const Doubles& column) {
  return {column.data(), static_cast<size_t>(column.size())};
}

// Fails unless `column` is `count` entries of `width` numbers that a float can hold.
Result<> CheckColumn(std::string_view name, const Doubles& column, size_t count, size_t width) {
  if (static_cast<size_t>(column.size()) != count * width) {
    return InvalidArgument("{}: must have {} numbers, got {}", name, count * width, column.size());
  }
  return CheckFitFloats(name, SpanOf(column));
}

// Appends entry `i` of a column as x, y and z.
void AppendPoint(const Doubles& column, size_t i, size_t dimensions, Floats& points) {
  for (size_t axis = 0; axis < 3; ++axis) {
    points.push_back(axis < dimensions ? static_cast<float>(column[i * dimensions + axis]) : 0);
  }
}

Result<Floats> Translations(const v1::Samples& samples, size_t count) {
  const size_t dimensions = samples.dimensions();
  if (dimensions < 1 || dimensions > 3) {
    return InvalidArgument(
        "a glTF node moves in 1 to 3 dimensions, and this has {}; use CSV or JSON", dimensions);
  }
  const Result<> valid = CheckColumn("value", samples.value(), count, dimensions);
  if (!valid) return Forward(valid);
  Floats points;
  for (size_t i = 0; i < count; ++i) AppendPoint(samples.value(), i, dimensions, points);
  return points;
}

Result<Floats> UnitQuaternions(std::string_view name, const Doubles& column, size_t count) {
  if (const Result<> valid = CheckColumn(name, column, count, 4); !valid) return Forward(valid);
  return GltfQuaternions(SpanOf(column));
}

// Empty if the node does not turn.
Result<Floats> Rotations(GlbWriter::Kind kind, const v1::Samples& samples, size_t count) {
  if (kind == GlbWriter::Kind::kTrack) return Floats();
  if (kind == GlbWriter::Kind::kRotationTrack) {
    return UnitQuaternions("value", samples.value(), count);
  }
  if (kind == GlbWriter::Kind::kCamera) {
    // A glTF camera looks along -Z, so it first makes half a turn about +Y.
    const Doubles& q = samples.orientation();
    Doubles turned;
    for (int i = 0; i + 3 < q.size(); i += 4) {
      for (const double part : {-q[i + 2], q[i + 3], q[i], -q[i + 1]}) turned.Add(part);
    }
    return UnitQuaternions("orientation", turned, count);
  }
  if (!samples.orientation().empty()) {
    return UnitQuaternions("orientation", samples.orientation(), count);
  }
  if (samples.heading().empty()) return Floats();
  const Result<> valid = CheckColumn("heading", samples.heading(), count, 1);
  if (!valid) return Forward(valid);
  Doubles turns;
  for (const double heading : samples.heading()) {
    const Vec2 half_turn = Rotate(heading / 2, Vec2{1, 0});
    for (const double part : {0.0, 0.0, half_turn[1], half_turn[0]}) turns.Add(part);
  }
  return UnitQuaternions("heading", turns, count);
}

std::string NodeNameFor(std::string_view name) { return name.empty() ? "unnamed" : AsUtf8(name); }

// A name for a custom attribute that `taken` lacks. Shaders use it, and some engines change its
// case, so it has only capitals, digits and underscores.
std::string AttributeFor(std::string_view channel, const GltfJson& taken) {
  std::string stem = "_";
  for (const char c : Lower(channel)) {
    stem += c >= 'a' && c <= 'z'   ? static_cast<char>(c - 'a' + 'A')
            : c >= '0' && c <= '9' ? c
                                   : '_';
  }
  std::string name = stem;
  for (int n = 2; taken.contains(name); ++n) name = fmt::format("{}_{}", stem, n);
  return name;
}

Result<> CheckRibbon(const v1::BakeRibbonsResponse& ribbon) {
  const size_t dimensions = ribbon.dimensions();
  if (dimensions != 2 && dimensions != 3) {
    return InvalidArgument("dimensions: must be 2 or 3, got {}", dimensions);
  }
  const size_t sections = ribbon.left().size() / dimensions;
  for (const Result<>& valid : {CheckColumn("left", ribbon.left(), sections, dimensions),
                                CheckColumn("right", ribbon.right(), sections, dimensions),
                                CheckColumn("normals", ribbon.normals(), 2 * sections, 3),
                                CheckColumn("uvs", ribbon.uvs(), 2 * sections, 2)}) {
    if (!valid) return Forward(valid);
  }
  for (const v1::Channel& channel : ribbon.channels()) {
    auto valid = CheckColumn("channel " + Quoted(channel.name()), channel.values(), sections, 1);
    if (!valid) return valid;
  }
  if (ribbon.triangles().empty() || ribbon.triangles_size() % 3 != 0) {
    return InvalidArgument("triangles: must have three indices for each of one or more, got {}",
                           ribbon.triangles_size());
  }
  const uint32_t last = *std::max_element(ribbon.triangles().begin(), ribbon.triangles().end());
  if (last >= 2 * sections) {
    return InvalidArgument("triangles: must refer to the {} vertices, got index {}", 2 * sections,
                           last);
  }
  return {};
}

}  // namespace

GlbWriter::GlbWriter()
    : document_(std::make_unique<GltfDocument>()),
      sequences_(std::make_unique<GlbSequenceWriter>(*document_)) {}

GlbWriter::~GlbWriter() = default;

Result<size_t> GlbWriter::AddKeys(const Snapshot& assets, std::string_view name,
                                  const v1::BakeJob& job) {
  const auto entry = assets.Get(name);
  if (!entry) return Forward(entry);
  if (const auto& compiled = (*entry)->Compiled(); !compiled) return Forward(compiled);
  const Result<size_t> added = sequences_->Add(assets, **entry, job);
  if (!added) return Forward(added, AssetLabel(name));
  return *added;
}

Result<> GlbWriter::AddAnimation(std::string_view name, Kind kind, const v1::Samples& samples) {
  const std::string asset = AssetLabel(name);
  const size_t count = samples.time_ms().size();
  if (count == 0) return InvalidArgument("{}: a glTF animation needs samples with times", asset);
  const Result<Floats> seconds = GltfSeconds(SpanOf(samples.time_ms()));
  if (!seconds) return Forward(seconds, asset);
  const Result<Floats> translations =
      kind == Kind::kRotationTrack ? Floats() : Translations(samples, count);
  if (!translations) return Forward(translations, asset);
  const Result<Floats> rotations = Rotations(kind, samples, count);
  if (!rotations) return Forward(rotations, asset);
  const Result<> lens = CheckColumn("fov", samples.fov(), kind == Kind::kCamera ? count : 0, 1);
  if (!lens) return Forward(lens, asset);

  GltfDocument& document = *document_;
  const std::string title = NodeNameFor(name);
  const size_t node = document.AddNode({{"name", title}});
  GltfJson animation = {{"name", title}, {"extras", {{"start_ms", samples.time_ms(0)}}}};
  if (kind == Kind::kCamera) {
    const Doubles& fov = samples.fov();
    // A dolly has no clipping planes, and glTF requires them.
    const GltfJson view = {{"yfov", fov[0]}, {"znear", 0.1}, {"zfar", 100'000}};
    const size_t camera =
        document.Add("cameras", {{"name", title}, {"type", "perspective"}, {"perspective", view}});
    document.At("nodes", node)["camera"] = camera;
    if (std::count(fov.begin(), fov.end(), fov[0]) != fov.size())
      animation["extras"]["yfov"] = std::vector<double>(fov.begin(), fov.end());
  }
  const size_t times = document.AddFloats(*seconds, 1);
  const auto add_channel = [&](const char* path, const Floats& values, int width) {
    if (values.empty()) return;
    document.At("nodes", node)[path] = Floats(values.begin(), values.begin() + width);
    const size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back({{"input", times},
                                     {"output", document.AddFloats(values, width)},
                                     {"interpolation", "LINEAR"}});
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  };
  add_channel("translation", *translations, 3);
  add_channel("rotation", *rotations, 4);
  document.Add("animations", std::move(animation));
  return {};
}

Result<> GlbWriter::AddRibbon(std::string_view name, const v1::BakeRibbonsResponse& ribbon) {
  const Result<> valid = CheckRibbon(ribbon);
  if (!valid) return Forward(valid, AssetLabel(name));
  const size_t dimensions = ribbon.dimensions();
  Floats positions;
  for (size_t i = 0; i < ribbon.left().size() / dimensions; ++i) {
    AppendPoint(ribbon.left(), i, dimensions, positions);
    AppendPoint(ribbon.right(), i, dimensions, positions);
  }
  const Floats normals(ribbon.normals().begin(), ribbon.normals().end());
  const Floats uvs(ribbon.uvs().begin(), ribbon.uvs().end());
  const std::span<const uint32_t> triangles(ribbon.triangles().data(), ribbon.triangles_size());

  constexpr auto kVertices = GltfDocument::kVertices;
  GltfDocument& document = *document_;
  if (!document.Has("materials")) {
    // glTF's default material is metal, and cannot be seen from below.
    document.Add("materials", {{"name", "ribbon"},
                               {"doubleSided", true},
                               {"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
  }
  GltfJson mesh = {{"name", NodeNameFor(name)}};
  GltfJson attributes = {{"POSITION", document.AddFloats(positions, 3, kVertices)},
                         {"NORMAL", document.AddFloats(normals, 3, kVertices)},
                         {"TEXCOORD_0", document.AddFloats(uvs, 2, kVertices)}};
  for (const v1::Channel& channel : ribbon.channels()) {
    Floats values;
    for (const double value : channel.values())
      values.insert(values.end(), 2, static_cast<float>(value));
    const std::string attribute = AttributeFor(channel.name(), attributes);
    attributes[attribute] = document.AddFloats(values, 1, kVertices);
    mesh["extras"]["channels"][attribute] = AsUtf8(channel.name());
  }
  constexpr int kTriangles = 4;
  mesh["primitives"].push_back({{"attributes", std::move(attributes)},
                                {"indices", document.AddIndices(triangles)},
                                {"material", 0},
                                {"mode", kTriangles}});
  document.AddNode(
      {{"name", NodeNameFor(name)}, {"mesh", document.Add("meshes", std::move(mesh))}});
  return {};
}

Result<std::string> GlbWriter::Finish() const { return document_->Bytes(); }

}  // namespace curvecast
