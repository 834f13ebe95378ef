#include <absl/strings/escaping.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <random>

#include "curvecast/client/formats/export/glb.h"
#include "curvecast/client/formats/import.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast {
namespace {

using Kind = GlbWriter::Kind;
using Numbers = std::vector<double>;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

template <typename Number = float>
std::string Bytes(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

// A model whose one channel has the keys at `seconds`. The second accessor is its output.
struct Model {
  std::vector<float> seconds = {0.1F, 2};
  std::string output = Bytes<float>({1, 2, 3, 4, 5, 6});
  std::string accessor = R"("bufferView": 1, "componentType": 5126, "type": "VEC3", "count": 2)";
  std::string target = R"("node": 0, "path": "translation")";
  std::string interpolation = "LINEAR";
  // Empty embeds the buffer.
  std::string uri = {};

  [[nodiscard]] std::string Buffer() const { return Bytes(seconds) + output; }

  [[nodiscard]] std::string Text() const {
    return fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "images": [{{"uri": "lost.png"}}],
        "nodes": [{{"name": "door"}}, {{}}, {{"name": "door"}}, {{"name": "a/b"}}],
        "animations": [{{"name": "open", "channels": [{{"sampler": 0, "target": {{{0}}}}}],
          "samplers": [{{"input": 0, "output": 1, "interpolation": "{1}"}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": {2}}},
          {{{3}}}],
        "bufferViews": [{{"buffer": 1, "byteLength": {4}}},
          {{"buffer": 1, "byteOffset": {4}, "byteLength": {5}}}],
        "buffers": [{{"uri": "lost_mesh.bin"}}, {{"uri": "{6}"}}]}})",
        target, interpolation, seconds.size(), accessor, 4 * seconds.size(), output.size(),
        uri.empty() ? "data:application/octet-stream;base64," + absl::Base64Escape(Buffer()) : uri);
  }

  [[nodiscard]] Result<Imported> Import() const { return ImportBytes(Text(), "hall.gltf", {}); }
  [[nodiscard]] v1::Track Track() const { return Import().value().assets.at(0).track(); }
};

template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

Numbers TimesOf(const v1::Track& track) {
  Numbers times;
  for (const v1::Key& key : track.keys()) times.push_back(key.time_ms());
  return times;
}

Numbers ValuesOf(const v1::Track& track) {
  Numbers values;
  for (const v1::Key& key : track.keys()) {
    values.insert(values.end(), key.value().begin(), key.value().end());
  }
  return values;
}

TEST(Gltf, KeepsALateStartAndNeedsNoImageOrMeshBuffer) {
  const v1::Track track = Model{.interpolation = "STEP"}.Track();
  EXPECT_THAT(TimesOf(track), ElementsAre(100, 2000));
  EXPECT_THAT(ValuesOf(track), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(track.keys(0).interp(), v1::Key::STEP);
  EXPECT_FALSE(track.rotation());
}

TEST(Gltf, NamesATrackByItsAnimationNodeAndProperty) {
  const char* const names[] = {"door", "node1", "door_2", "a_b"};
  for (int node = 0; node < 4; ++node) {
    const Model model = {.target = fmt::format(R"("node": {}, "path": "scale")", node)};
    EXPECT_EQ(model.Import().value().assets.at(0).name(),
              fmt::format("hall/open/{}/scale", names[node]));
  }
}

TEST(Gltf, SplitsCubicWeightsIntoFoursWithSlopesPerMillisecond) {
  std::vector<float> numbers(30);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>(1000 * i);
  const Model model = {
      .output = Bytes(numbers),
      .accessor = R"("bufferView": 1, "componentType": 5126, "type": "SCALAR", "count": 30)",
      .target = R"("node": 0, "path": "weights")",
      .interpolation = "CUBICSPLINE"};
  const std::vector<v1::Asset> assets = model.Import().value().assets;
  ASSERT_EQ(assets.size(), 3);
  EXPECT_TRUE(assets[2].has_sequence());
  EXPECT_EQ(assets[0].name(), "hall/open/door/weights");
  EXPECT_EQ(assets[1].name(), "hall/open/door/weights_from_4");
  const v1::Key& key = assets[0].track().keys(0);
  EXPECT_EQ(key.interp(), v1::Key::HERMITE);
  EXPECT_THAT(key.in_slope(), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(key.value(), ElementsAre(5000, 6000, 7000, 8000));
  EXPECT_THAT(key.out_slope(), ElementsAre(10, 11, 12, 13));
  EXPECT_THAT(ValuesOf(assets[1].track()), ElementsAre(9000, 24000));
}

TEST(Gltf, ScalesNormalisedIntegers) {
  const struct {
    int type;
    std::string bytes;
    Numbers want;
  } cases[] = {
      {5120, Bytes<int8_t>({-128, -127, 127, -64}), {-1, -1, 1, -64 / 127.0}},
      {5121, Bytes<uint8_t>({0, 51, 255, 204}), {0, 0.2, 1, 0.8}},
      {5122, Bytes<int16_t>({-32768, 0, 32767, -300}), {-1, 0, 1, -300 / 32767.0}},
      {5123, Bytes<uint16_t>({0, 13107, 65535, 52428}), {0, 0.2, 1, 0.8}},
  };
  for (const auto& c : cases) {
    const Model model = {
        .seconds = {0},
        .output = c.bytes,
        .accessor = fmt::format(
            R"("bufferView": 1, "componentType": {}, "normalized": true, "type": "VEC4", "count": 1)",
            c.type),
        .target = R"("node": 0, "path": "rotation")"};
    EXPECT_EQ(ValuesOf(model.Track()), c.want) << c.type;
    EXPECT_TRUE(model.Track().rotation());
  }
}

// Puts 7, 8, 9 at `index`, over the view that `base` gives.
Model Sparse(std::string_view base, uint32_t index) {
  return {.output = Bytes<float>({1, 2, 3, 4, 5, 6, 7, 8, 9}) + Bytes<uint32_t>({index}),
          .accessor = std::string(base) + R"("componentType": 5126, "type": "VEC3", "count": 2,
              "sparse": {"count": 1, "values": {"bufferView": 1, "byteOffset": 24},
                "indices": {"bufferView": 1, "byteOffset": 36, "componentType": 5125}})"};
}

TEST(Gltf, LaysSparseElementsOverAViewOrZeros) {
  EXPECT_THAT(ValuesOf(Sparse(R"("bufferView": 1,)", 1).Track()), ElementsAre(1, 2, 3, 7, 8, 9));
  EXPECT_THAT(ValuesOf(Sparse("", 0).Track()), ElementsAre(7, 8, 9, 0, 0, 0));
}

TEST(Gltf, ReadsASideBufferByItsEscapedName) {
  const std::filesystem::path folder = testing::TempDir();
  const std::string name = fmt::format("{}.bin", std::random_device()());
  const Model model = {.uri = "my%20keys" + name};
  std::ofstream(folder / ("my keys" + name), std::ios::binary) << model.Buffer();
  const Result<Imported> imported = ImportBytes(model.Text(), folder / "hall.json", {});
  std::filesystem::remove(folder / ("my keys" + name));
  EXPECT_THAT(ValuesOf(imported.value().assets.at(0).track()), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Gltf, AxesAndScaleChangeEachPropertyByItsMeaning) {
  ImportOptions options;
  options.axes = {{0, 1}, {2, 1}, {1, -1}};
  options.scale = 10;
  const auto values_of = [&](const Model& model) {
    return ValuesOf(ImportBytes(model.Text(), "hall.gltf", options).value().assets.at(0).track());
  };
  EXPECT_THAT(values_of({}), ElementsAre(10, 30, -20, 40, 60, -50));
  EXPECT_THAT(values_of({.target = R"("node": 0, "path": "scale")"}),
              ElementsAre(1, 3, 2, 4, 6, 5));
  const Model weights = {
      .accessor = R"("bufferView": 1, "componentType": 5126, "type": "SCALAR", "count": 6)",
      .target = R"("node": 0, "path": "weights")"};
  EXPECT_THAT(values_of(weights), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Gltf, AxesAndScaleTellTheChannelsOfOneFileApart) {
  const Model model = {.target = R"("node": 0, "path": "translation"}},
      {"sampler": 0, "target": {"node": 0, "path": "scale"}},
      {"sampler": 0, "target": {"node": 1, "path": "translation")"};
  const ImportOptions options = {.axes = {{0, 1}, {2, 1}, {1, -1}}, .scale = 10};
  const Imported imported = ImportBytes(model.Text(), "hall.gltf", options).value();
  ASSERT_EQ(imported.assets.size(), 4);
  EXPECT_THAT(ValuesOf(imported.assets[0].track()), ElementsAre(10, 30, -20, 40, 60, -50));
  EXPECT_THAT(ValuesOf(imported.assets[1].track()), ElementsAre(1, 3, 2, 4, 6, 5));
  EXPECT_THAT(ValuesOf(imported.assets[2].track()), ElementsAre(10, 30, -20, 40, 60, -50));
}

TEST(Gltf, ReportsSkippedChannels) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("path": "scale")", "channels[0]: skipped, as it has no node"},
      {R"("node": 0, "path": "glow")", R"(unknown property "glow")"},
      {R"("path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/a/0"}})",
       R"("/a/0" through KHR_animation_pointer)"},
  };
  for (const auto& [target, note] : cases) {
    const Imported imported = Model{.target = target}.Import().value();
    EXPECT_TRUE(imported.assets.empty());
    EXPECT_THAT(imported.notes, testing::Contains(HasSubstr(note)));
  }
}

TEST(Gltf, NamesWhatIsWrong) {
  const std::string points = R"("componentType": 5126, "type": "VEC3", )";
  const std::pair<Model, const char*> cases[] = {
      {{.seconds = {2, 1}}, "times must rise"},
      {{.seconds = {0, NAN}}, "accessors[0]: element 1: must be finite"},
      {{.interpolation = "CUBICSPLINE"}, "must have 6 elements for 2 keys, got 2"},
      {{.interpolation = "SMOOTH"}, R"(got "SMOOTH")"},
      {{.target = R"("node": 4, "path": "scale")"}, "node: must be one of the 4 in the file"},
      {{.target = R"("node": 0, "path": "rotation")"}, "type: must be VEC4"},
      {{.accessor = points + R"("bufferView": 1, "count": 2, "byteOffset": 4)"},
       "needs 28 bytes of bufferViews[1], which has 24"},
      {{.accessor = points + R"("bufferView": 1, "count": 2, "byteOffset": -4)"}, "byteOffset"},
      {{.accessor = points + R"("count": 4000000000)"}, "past the limit"},
      {Sparse("", 2), "indices[0]: must rise and stay below 2, got 2"},
      {{.uri = "data:;base64,AAAA"}, "needs 8 bytes of buffers[1], which has 3"},
      {{.uri = "data:;base64,????"}, "not valid base64"},
      {{.uri = "lost.bin"}, R"("lost.bin": cannot be read)"},
      {{.uri = "."}, "not a plain file"},
      {{.uri = "file:keys.bin"}, "relative to the file"},
      {{.uri = "%2Fkeys.bin"}, "relative to the file"},
  };
  for (const auto& [model, error] : cases) EXPECT_THAT(ErrorOf(model.Import()), HasSubstr(error));
}

v1::Samples SamplesOf(const Numbers& times_ms, const Numbers& values) {
  v1::Samples samples;
  samples.set_count(times_ms.size());
  samples.set_dimensions(values.size() / times_ms.size());
  samples.mutable_time_ms()->Add(times_ms.begin(), times_ms.end());
  samples.mutable_value()->Add(values.begin(), values.end());
  return samples;
}

std::string GlbOf(Kind kind, const v1::Samples& samples) {
  GlbWriter writer;
  EXPECT_EQ(ErrorOf(writer.AddAnimation("car", kind, samples)), "no error");
  return writer.Finish().value();
}

std::vector<v1::Asset> RoundTrip(Kind kind, const v1::Samples& samples) {
  return ImportBytes(GlbOf(kind, samples), "bake.glb", {}).value().assets;
}

TEST(Glb, AFlatMoverLiesInXyAndTurnsAboutZ) {
  v1::Samples samples = SamplesOf({-500, 1000}, {1, 2, 3, 4});
  samples.add_heading(3);
  samples.add_heading(-3);
  const std::vector<v1::Asset> assets = RoundTrip(Kind::kMover, samples);
  ASSERT_EQ(assets.size(), 3);
  EXPECT_EQ(assets[0].name(), "bake/car/car/translation");
  EXPECT_THAT(TimesOf(assets[0].track()), ElementsAre(0, 1500));
  EXPECT_THAT(ValuesOf(assets[0].track()), ElementsAre(1, 2, 0, 3, 4, 0));
  const double z = std::sin(1.5);
  const double w = std::cos(1.5);
  EXPECT_THAT(ValuesOf(assets[1].track()),
              Pointwise(DoubleNear(1e-7), Numbers{0, 0, z, w, 0, 0, z, -w}));
}

TEST(Glb, RotationsAreUnitAndStayOnOneSide) {
  const auto assets = RoundTrip(Kind::kRotationTrack, SamplesOf({0, 1}, {0, 0, 0, 2, 0, 3, 0, -4}));
  ASSERT_EQ(assets.size(), 2);
  EXPECT_THAT(ValuesOf(assets[0].track()),
              Pointwise(DoubleNear(1e-7), Numbers{0, 0, 0, 1, 0, -0.6, 0, 0.8}));
}

TEST(Glb, TimesRiseStrictlyThroughJumpsAndInReverse) {
  for (const Numbers& times : {Numbers{0, 0, 500, 500}, Numbers{700, 700, 200, 200}}) {
    const Numbers got =
        TimesOf(RoundTrip(Kind::kTrack, SamplesOf(times, {1, 2, 3, 4})).at(0).track());
    EXPECT_THAT(got, Pointwise(DoubleNear(1e-3), Numbers{0, 0, 500, 500}));
    EXPECT_THAT(got, ElementsAre(0, testing::Gt(0), testing::Lt(500), 500));
  }
}

TEST(Glb, RefusesWhatTheFormatCannotHoldAndAddsNothing) {
  const std::pair<v1::Samples, const char*> cases[] = {
      {SamplesOf({0}, {1, 2, 3, 4}), "1 to 3 dimensions"},
      {SamplesOf({0}, {1e39}), R"(asset "car": value: glTF holds 32-bit floats)"},
      {SamplesOf({0, 2, 1}, {1, 2, 3}), "time_ms[2]: must be in order"},
      {SamplesOf({0, 1e9 + 20}, {1, 2}), "bake a shorter range"},
      {v1::Samples(), "needs samples with times"},
  };
  GlbWriter writer;
  for (const auto& [samples, error] : cases) {
    EXPECT_THAT(ErrorOf(writer.AddAnimation("car", Kind::kTrack, samples)), HasSubstr(error));
  }
  EXPECT_THAT(ErrorOf(writer.Finish()), HasSubstr("needs an animation or a ribbon"));
}

TEST(Glb, ARibbonAlternatesLeftAndRightVertices) {
  v1::BakeRibbonsResponse ribbon;
  ribbon.set_dimensions(2);
  for (const double x : {0, 1, 5, 1}) ribbon.add_left(x);
  for (const double x : {0, -2, 5, -2}) ribbon.add_right(x);
  for (int i = 0; i < 12; ++i) ribbon.add_normals(i % 3 == 2 ? 1 : 0);
  for (const double x : {0, 0, 1, 0, 0, 3, 1, 3}) ribbon.add_uvs(x);
  for (const int i : {0, 1, 2, 2, 1, 3}) ribbon.add_triangles(i);
  GlbWriter writer;
  ASSERT_EQ(ErrorOf(writer.AddRibbon("road", ribbon)), "no error");
  const std::string glb = writer.Finish().value();
  EXPECT_THAT(glb, HasSubstr(Bytes<float>({0, 1, 0, 0, -2, 0, 5, 1, 0, 5, -2, 0})));
  EXPECT_THAT(glb, HasSubstr(Bytes<uint32_t>({0, 1, 2, 2, 1, 3})));
  EXPECT_THAT(glb, HasSubstr(R"("min":[0.0,-2.0,0.0],"max":[5.0,1.0,0.0])"));
  ribbon.set_triangles(5, 4);
  EXPECT_THAT(ErrorOf(writer.AddRibbon("road", ribbon)), HasSubstr("4 vertices, got index 4"));
}

TEST(Glb, AFileThatIsCutShortIsRefused) {
  const std::string glb = GlbOf(Kind::kTrack, SamplesOf({0, 1}, {1, 2}));
  for (size_t size = 4; size < glb.size(); ++size) {
    std::string cut = glb.substr(0, size);
    EXPECT_THAT(ErrorOf(ImportBytes(cut, "bake.glb", {})), HasSubstr("cut short")) << size;
    if (size < 12) continue;
    cut.replace(8, 4, Bytes<uint32_t>({static_cast<uint32_t>(size)}));
    EXPECT_FALSE(ImportBytes(cut, "bake.glb", {})) << size;
  }
}

}  // namespace
}  // namespace curvecast
