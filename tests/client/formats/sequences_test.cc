// The sequences that imported clips become, played by the evaluator.
#include <absl/strings/escaping.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/client/formats/keys/sequence_channels.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/tests/client/formats/must_import.h"

namespace curvecast {
namespace {

// One sequence of an import.
class Played {
 public:
  Played(const Imported& imported, const std::string& name) : assets_(SnapshotOf(imported.assets)) {
    const Entry& entry = *assets_->Get(name).value();
    spec_ = entry.spec().sequence();
    sequence_ = &entry.Compiled().value()->as_sequence()->sequence();
  }

  [[nodiscard]] const v1::Sequence& spec() const { return spec_; }
  [[nodiscard]] const Sequence& sequence() const { return *sequence_; }

  // Where a point of the node's own space is in the world.
  [[nodiscard]] Vec3 Place(std::string_view node, double time_ms, const Vec3& point = {}) const {
    const auto nodes = sequence_->nodes();
    std::vector<NodePose> poses(nodes.size());
    std::vector<Affine3> transforms(nodes.size());
    sequence_->Pose(time_ms, poses);
    sequence_->ToWorld(poses, transforms);
    const auto index = std::ranges::find(nodes, node, &SequenceNode::name) - nodes.begin();
    return Compose(transforms.at(index), ToAffine({.translation = point}))[3];
  }

  [[nodiscard]] std::string CameraAt(double time_ms) const {
    return sequence_->nodes()[sequence_->CameraAt(time_ms)].name;
  }

 private:
  SnapshotPtr assets_;
  v1::Sequence spec_;
  const Sequence* sequence_;
};

MATCHER_P(IsAt, want, testing::PrintToString(want.at)) {
  *result_listener << testing::PrintToString(arg.at);
  return Length(arg - want) < 1e-6;
}

// "NODE|PROPERTY" by the name of each track and frame track.
std::map<std::string, std::string> DrivesOf(const Imported& imported) {
  std::map<std::string, std::string> drives;
  for (const v1::Asset& asset : imported.assets) {
    const v1::Binding& own =
        asset.has_track() ? asset.track().drives() : asset.frame_track().drives();
    if (!asset.has_sequence()) drives[asset.name()] = own.node() + "|" + own.property();
  }
  return drives;
}

// The node "a/b" slides from x = 0 to 4 in a second.
std::string SlidingModel(std::string_view root_node) {
  const float numbers[] = {0, 1, 0, 0, 0, 4, 0, 0};
  return fmt::format(
      R"({{"asset": {{"version": "2.0"}},
      "nodes": [{{"name": "idle"}}, {{"name": "a/b", "children": [3]}}, {{"children": [1], {}}},
        {{"name": "eye", "camera": 0, "translation": [0, 0, 1]}}],
      "cameras": [{{"type": "perspective", "perspective": {{"yfov": 0.5, "znear": 2}}}}],
      "animations": [{{"name": "slide", "samplers": [{{"input": 0, "output": 1}}],
        "channels": [{{"sampler": 0, "target": {{"node": 1, "path": "translation"}}}}]}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2}},
        {{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2}}],
      "bufferViews": [{{"buffer": 0, "byteLength": 32}}],
      "buffers": [{{"uri": "data:application/octet-stream;base64,{}"}}]}})",
      root_node,
      absl::Base64Escape(std::string(reinterpret_cast<const char*>(numbers), sizeof numbers)));
}

TEST(ImportedSequences, AGltfAnimationHasItsNodesAncestorsAndCameras) {
  // A quarter turn about Z, twice the size, at (10, 0, 0).
  const std::string model = SlidingModel(R"("matrix": [0,2,0,0, -2,0,0,0, 0,0,2,0, 10,0,0,1])");
  const Imported imported = MustImport(model, {.prefix = "p"}, "m.gltf");
  EXPECT_EQ(DrivesOf(imported).at("p/m/slide/a_b/translation"), "a/b|translation");
  const Played slide(imported, "p/m/slide");
  EXPECT_EQ(slide.spec().nodes_size(), 3);
  EXPECT_EQ(slide.spec().clips(0).asset(), "./slide/a_b/translation");
  EXPECT_THAT(slide.Place("eye", 500), IsAt(Vec3{10, 4, 2}));
  EXPECT_EQ(slide.sequence().FovAt(slide.sequence().CameraAt(0), 0), 0.5);

  const Imported named = MustImport(model, {.name = "door"}, "m.gltf");
  ASSERT_EQ(named.assets.size(), 1);
  EXPECT_EQ(named.assets[0].name(), "door");
}

TEST(ImportedSequences, NodesInACycleCostOnlyTheSequence) {
  std::string model = SlidingModel(R"("name": "top")");
  model.replace(model.find("[3]"), 3, "[2]");
  const Imported imported = MustImport(model, {}, "m.gltf");
  EXPECT_EQ(imported.assets.size(), 1);
  EXPECT_THAT(imported.notes, testing::Contains(testing::HasSubstr("leads back to")));
}

std::string GodotValueTrack(int index, std::string_view path, std::string_view values) {
  return fmt::format(
      "tracks/{0}/type = \"value\"\ntracks/{0}/path = NodePath(\"{1}\")\ntracks/{0}/keys = "
      "{{\"times\": PackedFloat32Array(0, 1), \"values\": [{2}]}}\n",
      index, path, values);
}

std::string GodotStage() {
  return "[gd_scene format=3]\n[sub_resource type=\"Animation\" id=\"a\"]\nlength = 2.0\n"
         "loop_mode = 1\n" +
         GodotValueTrack(0, "Door:rotation_degrees:y", "0.0, 90.0") +
         GodotValueTrack(1, "Door:position:x", "0.0, 2.0") +
         GodotValueTrack(2, "%Close:current", "false, true") +
         GodotValueTrack(3, "%Close:fov", "90.0, 45.0") +
         GodotValueTrack(4, "../Loose/Fan:rotation", "Vector3(0, 0, 0), Vector3(1, 2, 3)") + R"(
tracks/5/type = "method"
tracks/5/path = NodePath(".")
tracks/5/keys = {"times": PackedFloat32Array(0), "values": [{"method": &"creak"}]}
[sub_resource type="AnimationLibrary" id="l"]
_data = {"open": SubResource("a")}
[node name="Level" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 100, 0, 0)
[node name="Wide" type="Camera3D" parent="."]
current = true
[node name="Loose" type="Node" parent="."]
[node name="Fan" type="Node3D" parent="Loose"]
[node name="Gate" type="Node3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 10, 0)
[node name="Door" type="Node3D" parent="Gate"]
transform = Transform3D(0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5)
[node name="Close" type="Camera3D" parent="Gate/Door"]
unique_name_in_owner = true
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0)
[node name="Player" type="AnimationPlayer" parent="Gate"]
libraries = {"": SubResource("l")}
)";
}

TEST(ImportedSequences, AGodotAnimationPlaysOnItsScene) {
  const Imported imported = MustImport(GodotStage(), {}, "s.tscn");
  const auto drives = DrivesOf(imported);
  EXPECT_EQ(drives.at("s/Gate/Player/open/Door/position.x"), "Gate/Door|translation.x");
  EXPECT_EQ(drives.at("s/Gate/Player/open/Door/rotation_degrees.y"),
            "Gate/Door|rotation_degrees.y");
  EXPECT_EQ(drives.at("s/Gate/Player/open/Door/rotation_radians.y"), "Gate/Door|euler.y");

  const Played open(imported, "s/Gate/Player/open");
  EXPECT_EQ(open.spec().wrap(), v1::Wrap::LOOP);
  EXPECT_EQ(open.spec().duration_ms(), 2000);
  ASSERT_EQ(open.spec().markers_size(), 1);
  EXPECT_EQ(open.spec().markers(0).name(), "creak");
  // The door rests a quarter turn about Z, which takes +Y to -X. The track turns that to +Z.
  EXPECT_THAT(open.Place("Gate/Door/Close", 0), IsAt(Vec3{99, 10, 5}));
  EXPECT_THAT(open.Place("Gate/Door/Close", 1000), IsAt(Vec3{102, 10, 6}));
  // A plain Node cuts the chain.
  EXPECT_THAT(open.Place("Loose/Fan", 0), IsAt(Vec3{0, 0, 0}));
  EXPECT_EQ(open.CameraAt(999), "Wide");
  EXPECT_EQ(open.CameraAt(1000), "Gate/Door/Close");
  EXPECT_NEAR(open.sequence().FovAt(open.sequence().CameraAt(1000), 1000), kPi / 4, 1e-12);
}

TEST(ImportedSequences, AGodot3BoneMovesFromItsRest) {
  const Played bend(MustImport(R"([gd_scene format=2]
[sub_resource type="Animation" id=1]
tracks/0/type = "transform"
tracks/0/path = NodePath("Rig:hand")
tracks/0/keys = PoolRealArray( 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1 )
[node name="Hero" type="Spatial"]
[node name="Rig" type="Skeleton" parent="."]
bones/0/name = "arm"
bones/0/parent = -1
bones/0/rest = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 7 )
bones/1/name = "hand"
bones/1/parent = 0
bones/1/rest = Transform( 0, -1, 0, 1, 0, 0, 0, 0, 1, 3, 0, 0 )
[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
anims/bend = SubResource( 1 )
)",
                               {}, "s.tscn"),
                    "s/bend");
  EXPECT_THAT(bend.Place("Rig:hand", 0), IsAt(Vec3{3, 1, 7}));
}

TEST(ImportedSequences, AUnityClipHasTheNodesOnItsPaths) {
  const auto curve = [](std::string_view path, std::string_view attribute, double value) {
    return fmt::format(
        "  - curve:\n      m_Curve:\n      - {{time: 0, value: {}, inSlope: 0, outSlope: 0}}\n"
        "    attribute: {}\n    path: {}\n",
        value, attribute, path);
  };
  const Imported imported =
      MustImport("%YAML 1.1\n--- !u!74 &1\nAnimationClip:\n  m_FloatCurves:\n" +
                     curve("", "localEulerAnglesRaw.y", 90) +
                     curve("Body/Arm", "m_LocalPosition.z", 2) + curve("Body", "m_Alpha", 0.5) +
                     "  m_AnimationClipSettings: {m_StartTime: 0, m_StopTime: 1, m_LoopTime: 1}\n"
                     "  m_Events:\n  - {time: 0.5, functionName: Step}\n",
                 {}, "jump.anim");
  EXPECT_EQ(DrivesOf(imported).at("jump/Body/Arm/position.z"), "Body/Arm|translation.z");
  EXPECT_EQ(DrivesOf(imported).at("jump/Body/m_Alpha"), "Body|m_Alpha");
  const Played jump(imported, "jump");
  // In Unity, a quarter turn about Y takes +Z to +X.
  EXPECT_THAT(jump.Place("Body/Arm", 0), IsAt(Vec3{2, 0, 0}));
  EXPECT_EQ(jump.spec().wrap(), v1::Wrap::LOOP);
  EXPECT_EQ(jump.spec().markers(0).time_ms(), 500);
}

TEST(ImportedSequences, AxesAndScaleTakeEveryNodeAndViewAlong) {
  const Played before(MustImport(GodotStage(), {}, "s.tscn"), "s/Gate/Player/open");
  const std::vector<std::string> maps[] = {{"z-up"}, {"-x", "y", "z"}, {"y", "z", "x"}};
  for (const auto& words : maps) {
    SCOPED_TRACE(words[0]);
    const std::vector<Axis> axes = ParseAxes(words).value();
    const auto mapped = [&](const Vec3& point) {
      return MakeVec<3>([&](int i) { return 3 * axes[i].sign * point[axes[i].source]; });
    };
    const Played after(MustImport(GodotStage(), {.axes = axes, .scale = 3}, "s.tscn"),
                       "s/Gate/Player/open");
    for (const double time_ms : {0.0, 333.0, 1000.0, 1700.0}) {
      const Vec3 point{1, 2, 3};
      for (const char* node : {"Gate/Door/Close", "Loose/Fan"}) {
        const Vec3 want = mapped(before.Place(node, time_ms, point));
        EXPECT_LT(Length(after.Place(node, time_ms, mapped(point)) - want), 1e-3) << node;
      }
      const Vec3 seen{0, 1, -2};
      EXPECT_LT(Length(after.Place(after.CameraAt(time_ms), time_ms, seen * 3) -
                       mapped(before.Place(before.CameraAt(time_ms), time_ms, seen))),
                1e-3);
    }
    EXPECT_NEAR(after.sequence().FovAt(after.sequence().CameraAt(1000), 1000), kPi / 4, 1e-12);
  }
}

TEST(ImportedSequences, TurningYOverReversesAFlatAngle) {
  const Played flipped(MustImport(R"({"assets": [
      {"name": "spin", "track": {"keys": [{"value": [1.5707963267948966]}]}},
      {"name": "drop", "track": {"keys": [{"value": [5]}]}},
      {"name": "all", "sequence": {
        "nodes": [{"name": "hub"}, {"name": "tip", "parent": "hub", "translation": [2, 1]}],
        "clips": [{"asset": "spin", "drives": {"node": "hub", "property": "rotation"}},
                  {"asset": "drop", "drives": {"node": "hub", "property": "translation.y"}}]}}]})",
                                  {.axes = ParseAxes({"y-down"}).value(), .scale = 10}),
                       "all");
  EXPECT_THAT(flipped.Place("tip", 0), IsAt(Vec3{-10, -70, 0}));
}

TEST(ImportedSequences, ATrackThatClipsShareIsConvertedForEach) {
  const Imported imported = MustImport(R"({"assets": [
      {"name": "s/ramp", "track": {"keys": [{"value": [1]}]}},
      {"name": "s/ramp_2", "track": {"keys": [{"value": [7]}]}},
      {"name": "s/all", "sequence": {"clips": [
        {"asset": "./ramp", "drives": {"node": "lift", "property": "translation.y"}},
        {"asset": "./ramp", "drives": {"node": "door", "property": "translation.x"}},
        {"asset": "s/ramp", "drives": {"node": "gate", "property": "translation.x"}},
        {"asset": "./ramp", "drives": {"node": "door", "property": "scale"}}]}}]})",
                                       {.axes = ParseAxes({"y-down"}).value(), .scale = 100});
  EXPECT_EQ(imported.assets.size(), 5);
  const Played all(imported, "s/all");
  EXPECT_THAT(all.Place("lift", 0), IsAt(Vec3{0, -100, 0}));
  EXPECT_THAT(all.Place("gate", 0), IsAt(Vec3{100, 0, 0}));
  EXPECT_THAT(all.Place("door", 0, {1, 0, 0}), IsAt(Vec3{101, 0, 0}));
}

TEST(ImportedSequences, WhatAMoverCarriesStaysInItsSeat) {
  // The car is at the road's end. The flag is 1 behind it, 2 to its left, and in 3D 3 above it.
  const struct {
    const char* end;
    const char* flag;
    std::vector<std::string> axes;
    Vec3 want;
  } cases[] = {
      {"0, 0, 40", "2, 3, -1", {"x", "y", "-z"}, {2, 3, -39}},
      {"0, 0, 40", "2, 3, -1", {"z", "y", "-x"}, {39, 3, -2}},
      {"0, 40, 0", "0, 3, -1", {"z-up"}, {0, 3, -39}},
      {"0, 40", "-1, 2", {"y-down"}, {-2, -39, 0}},
      {"0, 40", "-1, 2", {"y", "x"}, {39, -2, 0}},
      {"0, 40", "-1, 2", {"x", "0", "y"}, {-2, 0, 39}},
      {"0, 40", "-1, 2", {"x", "0", "-y"}, {-2, 0, -39}},
  };
  for (const auto& c : cases) {
    const bool is_flat = std::ranges::count(std::string_view(c.end), ',') == 1;
    const std::string file = fmt::format(R"({{"assets": [
        {{"name": "road", "spline": {{"points": [{{"position": [0, 0{}]}}, {{"position": [{}]}}]}}}},
        {{"name": "car", "mover": {{"spline": "road", "duration_ms": 1000}}}},
        {{"name": "all", "sequence": {{"clips": [{{"asset": "car", "drives": {{"node": "car"}}}}],
          "nodes": [{{"name": "car"}}, {{"name": "flag", "parent": "car", "translation": [{}]}}]}}}}]}})",
                                         is_flat ? "" : ", 0", c.end, c.flag);
    const Played all(MustImport(file, {.axes = ParseAxes(c.axes).value()}), "all");
    EXPECT_THAT(all.Place("flag", 1000), IsAt(c.want)) << testing::PrintToString(c.axes);
  }
}

TEST(ImportedSequences, AGodotControlTurnsAboutItsPivot) {
  const std::string scene = "[gd_scene format=3]\n[sub_resource type=\"Animation\" id=\"a\"]\n" +
                            GodotValueTrack(0, "Panel:scale", "Vector2(1, 1), Vector2(2, 2)") +
                            GodotValueTrack(1, "Panel:position:y", "0.0, 7.0") + R"(
[sub_resource type="AnimationLibrary" id="l"]
_data = {"pop": SubResource("a")}
[node name="Menu" type="Control"]
[node name="Panel" type="Panel" parent="."]
offset_left = 10.0
rotation = 1.5707963267948966
pivot_offset = Vector2(50, 20)
[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
libraries = {"": SubResource("l")}
)";
  const Played pop(MustImport(scene, {}, "s.tscn"), "s/pop");
  EXPECT_THAT(pop.Place("Panel", 0), IsAt(Vec3{80, -30, 0}));
  EXPECT_THAT(pop.Place("Panel", 1000), IsAt(Vec3{100, -73, 0}));
  EXPECT_THAT(pop.Place("Panel", 1000, {50, 20, 0}), IsAt(Vec3{60, 27, 0}));
}

TEST(ImportedSequences, TwoUnityComponentsKeepAPropertyEach) {
  std::string clip =
      "%YAML 1.1\n--- !u!74 &1\nAnimationClip:\n  m_AnimationClipSettings: {m_LoopTime: 0}\n  "
      "m_FloatCurves:\n";
  for (const int component : {23, 65}) {
    clip += fmt::format(
        "  - curve:\n      m_Curve:\n      - {{time: 0, value: 1, inSlope: 0, outSlope: 0}}\n"
        "    attribute: m_Enabled\n    path: Door\n    classID: {}\n",
        component);
  }
  EXPECT_THAT(DrivesOf(MustImport(clip, {}, "open.anim")),
              testing::ElementsAre(testing::Pair("open/Door/m_Enabled", "Door|m_Enabled"),
                                   testing::Pair("open/Door/m_Enabled_2", "Door|m_Enabled_2")));
}

}  // namespace
}  // namespace curvecast
