#include "curvecast/client/formats/export/glb.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <sstream>
#include <vector>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is written as it lies");

using Doubles = google::protobuf::RepeatedField<double>;
using Floats = std::vector<float>;

constexpr float kLargestFloat = std::numeric_limits<float>::max();

// Fails unless `column` is `count` entries of `width` numbers that a float can hold.
Result<> CheckColumn(std::string_view name, const Doubles& column, size_t count, size_t width) {
  if (static_cast<size_t>(column.size()) != count * width) {
    return InvalidArgument("{}: must have {} numbers, got {}", name, count * width, column.size());
  }
  for (const double number : column) {
    if (std::isnan(number) || std::abs(number) > kLargestFloat) {
      return InvalidArgument("{}: glTF holds 32-bit floats, and {} does not fit one", name, number);
    }
  }
  return {};
}

// Appends entry `i` of a column as x, y and z.
void AppendPoint(const Doubles& column, size_t i, size_t dimensions, Floats& points) {
  for (size_t axis = 0; axis < 3; ++axis) {
    points.push_back(axis < dimensions ? static_cast<float>(column[i * dimensions + axis]) : 0);
  }
}

// Seconds from the first sample, strictly rising as glTF demands.
Result<Floats> KeyTimes(const Doubles& times_ms) {
  // Keeps a jump at time 0 clear of the subnormal floats, which players may flush to zero.
  constexpr float kEarliestSecondKey = 1e-7F;
  constexpr double kMostErrorMs = 1;
  const size_t count = times_ms.size();
  const double sign = times_ms[count - 1] < times_ms[0] ? -1 : 1;
  const auto elapsed_ms = [&](size_t i) { return std::abs(times_ms[i] - times_ms[0]); };
  Floats seconds;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0 && sign * times_ms[i] < sign * times_ms[i - 1]) {
      return InvalidArgument("time_ms[{}]: must be in order, got {} after {}", i, times_ms[i],
                             times_ms[i - 1]);
    }
    seconds.push_back(static_cast<float>(elapsed_ms(i) / 1000));
  }
  // The later side of a jump owns the instant, so the earlier side gives way, except at 0.
  for (size_t i = count - 1; i > 1; --i) {
    seconds[i - 1] = std::min(seconds[i - 1], std::nextafter(seconds[i], 0.0F));
  }
  for (size_t i = 1; i < count; ++i) {
    const float next = std::nextafter(seconds[i - 1], kLargestFloat);
    seconds[i] = std::max({seconds[i], next, kEarliestSecondKey});
    if (std::abs(1000.0 * seconds[i] - elapsed_ms(i)) > kMostErrorMs) {
      return InvalidArgument(
          "time_ms[{}]: glTF's 32-bit times cannot place {} to within {} ms; bake a shorter range",
          i, times_ms[i], kMostErrorMs);
    }
  }
  return seconds;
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

// Unit quaternions, each on the side of the one before, for players that blend them per component.
Result<Floats> UnitQuaternions(std::string_view name, const Doubles& column, size_t count) {
  if (const Result<> valid = CheckColumn(name, column, count, 4); !valid) return Forward(valid);
  Floats numbers;
  Quaternion previous = {};
  for (int i = 0; i < column.size(); i += 4) {
    const Quaternion q =
        Normalized(Quaternion{column[i], column[i + 1], column[i + 2], column[i + 3]});
    previous = Dot(q, previous) < 0 ? q * -1.0 : q;
    for (int part = 0; part < 4; ++part) numbers.push_back(static_cast<float>(previous[part]));
  }
  return numbers;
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

// Stores `numbers` in entries of `width`, and returns the index of their accessor. `target` is the
// kind of GPU buffer that they are for, or 0.
template <typename Number>
int AddAccessor(tinygltf::Model& model, std::span<const Number> numbers, size_t width, int target) {
  constexpr int kTypes[] = {TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                            TINYGLTF_TYPE_VEC4};
  std::vector<unsigned char>& data = model.buffers[0].data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = numbers.size_bytes();
  view.target = target;
  const auto* bytes = reinterpret_cast<const unsigned char*>(numbers.data());
  data.insert(data.end(), bytes, bytes + numbers.size_bytes());

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.componentType = std::is_same_v<Number, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT
                                                         : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.type = kTypes[width - 1];
  accessor.count = numbers.size() / width;
  accessor.minValues.assign(numbers.begin(), numbers.begin() + width);
  accessor.maxValues = accessor.minValues;
  for (size_t i = 0; i < numbers.size(); ++i) {
    accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], numbers[i]);
    accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], numbers[i]);
  }
  return static_cast<int>(model.accessors.size()) - 1;
}

tinygltf::Node& AddNode(tinygltf::Model& model, std::string_view name) {
  model.scenes[0].nodes.push_back(static_cast<int>(model.nodes.size()));
  tinygltf::Node& node = model.nodes.emplace_back();
  node.name = name.empty() ? "unnamed" : AsUtf8(name);
  return node;
}

// Makes the newest animation drive `path` of the newest node.
void AddChannel(tinygltf::Model& model, const char* path, int times, const Floats& values,
                size_t width) {
  tinygltf::Animation& animation = model.animations.back();
  tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
  channel.sampler = static_cast<int>(animation.samplers.size());
  channel.target_node = static_cast<int>(model.nodes.size()) - 1;
  channel.target_path = path;
  tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
  sampler.input = times;
  sampler.output = AddAccessor<float>(model, values, width, 0);
}

// Gives the newest node a camera, and adds to the `extras` of its animation.
void AddCamera(tinygltf::Model& model, const Doubles& fov, tinygltf::Value::Object& extras) {
  model.nodes.back().camera = static_cast<int>(model.cameras.size());
  tinygltf::Camera& camera = model.cameras.emplace_back();
  camera.name = model.nodes.back().name;
  camera.type = "perspective";
  camera.perspective.yfov = fov[0];
  // A dolly has no clipping planes, and glTF requires them.
  camera.perspective.znear = 0.1;
  camera.perspective.zfar = 100'000;
  if (std::count(fov.begin(), fov.end(), fov[0]) == fov.size()) return;
  extras["yfov"] = tinygltf::Value(tinygltf::Value::Array(fov.begin(), fov.end()));
}

// A name for a custom attribute that `taken` lacks. Shaders use it, and some engines change its
// case, so it has only capitals, digits and underscores.
std::string AttributeFor(std::string_view channel, const std::map<std::string, int>& taken) {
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

// glTF's default material is metal, and cannot be seen from below.
tinygltf::Material RibbonMaterial() {
  tinygltf::Material material;
  material.name = "ribbon";
  material.doubleSided = true;
  material.pbrMetallicRoughness.metallicFactor = 0;
  return material;
}

}  // namespace

GlbWriter::GlbWriter() : model_(std::make_unique<tinygltf::Model>()) {
  model_->asset.version = "2.0";
  model_->asset.generator = "Curvecast";
  model_->buffers.emplace_back();
  model_->scenes.emplace_back();
  model_->defaultScene = 0;
}

GlbWriter::~GlbWriter() = default;

Result<> GlbWriter::AddAnimation(std::string_view name, Kind kind, const v1::Samples& samples) {
  const std::string asset = AssetLabel(name);
  const size_t count = samples.time_ms().size();
  if (count == 0) return InvalidArgument("{}: a glTF animation needs samples with times", asset);
  const Result<> finite = CheckColumn("time_ms", samples.time_ms(), count, 1);
  if (!finite) return Forward(finite, asset);
  const Result<Floats> seconds = KeyTimes(samples.time_ms());
  if (!seconds) return Forward(seconds, asset);
  const Result<Floats> translations =
      kind == Kind::kRotationTrack ? Floats() : Translations(samples, count);
  if (!translations) return Forward(translations, asset);
  const Result<Floats> rotations = Rotations(kind, samples, count);
  if (!rotations) return Forward(rotations, asset);
  const Result<> lens = CheckColumn("fov", samples.fov(), kind == Kind::kCamera ? count : 0, 1);
  if (!lens) return Forward(lens, asset);

  tinygltf::Node& node = AddNode(*model_, name);
  tinygltf::Animation& animation = model_->animations.emplace_back();
  animation.name = node.name;
  tinygltf::Value::Object extras = {{"start_ms", tinygltf::Value(samples.time_ms(0))}};
  if (kind == Kind::kCamera) AddCamera(*model_, samples.fov(), extras);
  animation.extras = tinygltf::Value(std::move(extras));
  const int times = AddAccessor<float>(*model_, *seconds, 1, 0);
  if (!translations->empty()) {
    node.translation.assign(translations->begin(), translations->begin() + 3);
    AddChannel(*model_, "translation", times, *translations, 3);
  }
  if (!rotations->empty()) {
    node.rotation.assign(rotations->begin(), rotations->begin() + 4);
    AddChannel(*model_, "rotation", times, *rotations, 4);
  }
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

  constexpr int kVertices = TINYGLTF_TARGET_ARRAY_BUFFER;
  constexpr int kIndices = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
  if (model_->materials.empty()) model_->materials.push_back(RibbonMaterial());
  tinygltf::Node& node = AddNode(*model_, name);
  node.mesh = static_cast<int>(model_->meshes.size());
  tinygltf::Mesh& mesh = model_->meshes.emplace_back();
  mesh.name = node.name;
  tinygltf::Primitive& surface = mesh.primitives.emplace_back();
  surface.mode = TINYGLTF_MODE_TRIANGLES;
  surface.material = 0;
  surface.attributes["POSITION"] = AddAccessor<float>(*model_, positions, 3, kVertices);
  surface.attributes["NORMAL"] = AddAccessor<float>(*model_, normals, 3, kVertices);
  surface.attributes["TEXCOORD_0"] = AddAccessor<float>(*model_, uvs, 2, kVertices);
  tinygltf::Value::Object channel_names;
  for (const v1::Channel& channel : ribbon.channels()) {
    Floats values;
    for (const double value : channel.values())
      values.insert(values.end(), 2, static_cast<float>(value));
    const std::string attribute = AttributeFor(channel.name(), surface.attributes);
    surface.attributes[attribute] = AddAccessor<float>(*model_, values, 1, kVertices);
    channel_names[attribute] = tinygltf::Value(AsUtf8(channel.name()));
  }
  if (!channel_names.empty()) {
    mesh.extras =
        tinygltf::Value(tinygltf::Value::Object{{"channels", tinygltf::Value(channel_names)}});
  }
  surface.indices = AddAccessor(*model_, triangles, 1, kIndices);
  return {};
}

Result<std::string> GlbWriter::Finish() const {
  if (model_->nodes.empty()) return InvalidArgument("a GLB file needs an animation or a ribbon");
  std::ostringstream stream;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(model_.get(), stream, /*prettyPrint=*/false,
                                                   /*writeBinary=*/true)) {
    return Fail(ErrorCode::kInternal, "the GLB file could not be put together");
  }
  std::string bytes = std::move(stream).str();
  if (bytes.size() > std::numeric_limits<uint32_t>::max()) {
    return InvalidArgument("a GLB file holds less than 4 GiB, got {} bytes; bake fewer samples",
                           bytes.size());
  }
  return bytes;
}

}  // namespace curvecast
