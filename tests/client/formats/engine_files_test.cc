// Godot's scenes and Unity's clips, played by the evaluator and compared with closed forms.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "curvecast/client/formats/import/godot/godot_curves.h"
#include "curvecast/client/formats/import/track_writer.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/tests/client/formats/must_import.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Vec4 Padded(const google::protobuf::RepeatedField<double>& numbers) {
  Vec4 padded{};
  std::copy(numbers.begin(), numbers.end(), padded.at.begin());
  return padded;
}

// The furthest that the file's only track is from `want`, which takes seconds from 0 to `seconds`.
double StrayOf(const std::string& file, double seconds, const std::function<Vec4(double)>& want) {
  const v1::Track spec = MustImport(file).assets.at(0).track();
  std::vector<Key<Vec4>> keys;
  for (const v1::Key& key : spec.keys()) {
    const Interp interp = key.interp() == v1::Key::HERMITE ? Interp::kHermite
                          : key.interp() == v1::Key::STEP  ? Interp::kStep
                                                           : Interp::kLinear;
    keys.push_back({key.time_ms(),
                    Padded(key.value()),
                    interp,
                    {},
                    Padded(key.in_slope()),
                    Padded(key.out_slope()),
                    key.has_in_weight() ? key.in_weight() : kPlainWeight,
                    key.has_out_weight() ? key.out_weight() : kPlainWeight});
  }
  const Wrap wrap = spec.wrap() == v1::Wrap::LOOP        ? Wrap::kLoop
                    : spec.wrap() == v1::Wrap::PING_PONG ? Wrap::kPingPong
                                                         : Wrap::kClamp;
  const Track<Vec4> track = Track<Vec4>::Create(keys, wrap, {.rotation = spec.rotation()}).value();
  double stray = 0;
  for (int i = 0; i < 1000; ++i) {
    const double time = seconds * (i + 0.37) / 1000;
    Vec4 got = track.At(1000 * time);
    if (spec.rotation() && Dot(got, want(time)) < 0) got = got * -1;
    for (const double gap : (got - want(time)).at) stray = std::max(stray, std::abs(gap));
  }
  return stray;
}

// The value of the Bézier in time and value from (0, 0) to (1, 1) at `time`, by Newton's method.
double BezierOfTime(Vec2 first, Vec2 second, double time) {
  const auto at = [&](int axis, double t) {
    return 3 * (1 - t) * t * ((1 - t) * first[axis] + t * second[axis]) + t * t * t;
  };
  double t = 0.5;
  for (int i = 0; i < 200; ++i) {
    t = std::clamp(t - (at(0, t) - time) * 1e-6 / (at(0, t + 1e-6) - at(0, t)) / 2, 1e-4, 1.0);
  }
  return at(1, t);
}

std::vector<std::string> NamesIn(const Imported& imported) {
  std::vector<std::string> names;
  names.reserve(imported.assets.size());
  for (const v1::Asset& asset : imported.assets) names.push_back(asset.name());
  return names;
}

std::string GodotClip(std::string_view settings, std::string_view type, std::string_view keys,
                      int format = 3) {
  return fmt::format(
      "[gd_resource type=\"Animation\" format={}]\n[resource]\n{}\ntracks/0/type = \"{}\"\n"
      "tracks/0/path = NodePath(\"A:b\")\ntracks/0/keys = {}\n",
      format, settings, type, keys);
}

std::string GodotValues(std::string_view settings, std::string_view times,
                        std::string_view transitions, std::string_view values, int format = 3) {
  return GodotClip(settings, "value",
                   fmt::format(R"({{"times": PackedFloat32Array({}), "values": [{}],
                                    "transitions": PackedFloat32Array({})}})",
                               times, values, transitions),
                   format);
}

TEST(Godot, PlaysValueTracksByItsRules) {
  const char* cubic = "tracks/0/interp = 2\nlength = 4";
  const struct {
    const char* promise;
    std::string file;
    double seconds;
    std::function<double(double)> want;
    double tolerance = 1e-12;
  } cases[] = {
      {"a key past the end is ignored", GodotValues("", "0, 0.5, 2", "1, 1, 1", "0, 1, 9"), 3,
       [](double t) { return std::min(2 * t, 1.0); }},
      {"a loop runs from its last key to its first",
       GodotValues("loop_mode = 1", "0.25, 0.75", "1, 1", "0, 1"), 3,
       [](double t) { return 2 * std::abs(std::remainder(t - 0.25, 1)); }},
      {"unless it is told not to",
       GodotValues("loop = true\ntracks/0/loop_wrap = false", "0.25, 0.75", "1, 1", "0, 1", 2), 3,
       [](double t) { return std::clamp(2 * std::fmod(t, 1) - 0.5, 0.0, 1.0); }},
      {"a ping-pong", GodotValues("loop_mode = 2", "0, 1", "1, 1", "0, 1"), 3,
       [](double t) { return std::abs(std::remainder(t, 2)); }},
      {"no transition holds", GodotValues("", "0, 1", "0, 1", "3, 4"), 2,
       [](double t) { return t < 1 ? 3 : 4; }},
      {"truth steps", GodotValues("loop_mode = 1", "0.25, 0.5", "1, 1", "false, true"), 1,
       [](double t) { return t >= 0.25 && t < 0.5 ? 0 : 1; }},
      {"easing in", GodotValues("", "0, 1", "2.2, 1", "0, 1"), 1,
       [](double t) { return std::pow(t, 2.2); }, kFitTolerance},
      {"easing out", GodotValues("", "0, 1", "0.4, 1", "0, 1"), 1,
       [](double t) { return 1 - std::pow(1 - t, 2.5); }, kFitTolerance},
      {"upright at both ends", GodotValues("", "0, 1", "-0.5, 1", "0, 1"), 1,
       [](double t) { return t < 0.5 ? std::sqrt(t / 2) : 1 - std::sqrt((1 - t) / 2); },
       kFitTolerance},
      {"an angle takes the short way", GodotValues("tracks/0/interp = 3", "0, 1", "1, 1", "3, -3"),
       1, [](double t) { return 3 + t * (2 * kPi - 6); }},
      {"Godot 4's cubic goes by time, and so keeps a parabola",
       GodotValues(cubic, "-1, 0, 3, 4", "1, 1, 1, 1", "1, 0, 9, 16"), 3,
       [](double t) { return t * t; }},
      {"Godot 3's goes by keys", GodotValues(cubic, "-1, 0, 3, 4", "1, 1, 1, 1", "1, 0, 1, 4", 2),
       3, [](double t) { return t * t / 9; }},
  };
  for (const auto& c : cases) {
    EXPECT_LT(StrayOf(c.file, c.seconds, [&](double t) { return Vec4{c.want(t)}; }), c.tolerance)
        << c.promise;
  }
  EXPECT_THAT(MustImport(cases[6].file).notes, ElementsAre(HasSubstr("fitted to within 1e-05")));
  EXPECT_THAT(MustImport(cases[10].file).notes, ElementsAre());
}

TEST(Godot, PlaysBeziersAndRotations) {
  for (const Vec2 out : {Vec2{0.7, 0.1}, Vec2{0, 0.5}, Vec2{1.1, 0}}) {
    const std::string file = GodotClip("", "bezier",
                                       fmt::format(R"({{"times": PackedFloat32Array(0, 1),
        "points": PackedFloat32Array(0, 0, 0, {}, {}, 1, -0.1, -0.3, 0, 0)}})",
                                                   out[0], out[1]));
    EXPECT_LT(StrayOf(file, 1,
                      [&](double t) {
                        return Vec4{BezierOfTime(out, {0.9, 0.7}, t)};
                      }),
              kFitTolerance)
        << out[0];
  }
  // About one axis, a cubic of rotations is the cubic of their angles.
  const auto turn = [](double t) { return Vec4{0, std::sin(t * t / 4), 0, std::cos(t * t / 4)}; };
  std::string keys;
  for (const double t : {-1.0, 0.0, 1.5, 2.0}) {
    keys += fmt::format("{}, 1, 0, {}, 0, {},", t, turn(t)[1], turn(t)[3]);
  }
  EXPECT_LT(StrayOf(GodotClip("length = 2\ntracks/0/interp = 2", "rotation_3d",
                              "PackedFloat32Array(" + keys + ")"),
                    1.5, turn),
            kFitTolerance);
}

std::string GodotRail(std::string_view nodes, std::string_view tilts = "0, 0") {
  return fmt::format(R"gd([gd_scene format=3]
      [sub_resource type="Curve3D" id="c"]
      _data = {{"points": PackedVector3Array(0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 3),
        "tilts": PackedFloat32Array({})}}
      {}
      curve = SubResource("c"))gd",
                     tilts, nodes);
}

TEST(Godot, PlacesAPathInItsScene) {
  // A quarter turn about z takes x to y, and the path's up to -x.
  const char* root = R"([node name="Top" type="Node3D"]
      transform = Transform3D(0, -1, 0, 1, 0, 0, 0, 0, 2, 10, 20, 30) )";
  const char* rail = R"([node name="Rail" type="Path3D" parent="In"]
      transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0) )";
  const auto scene = [&](std::string_view middle) {
    return MustImport(
        GodotRail(fmt::format("{}[node name=\"In\" parent=\".\" {}]{}", root, middle, rail)));
  };
  const v1::Asset placed = scene("type=\"Node3D\"").assets.at(0);
  EXPECT_EQ(placed.name(), "f/In/Rail");
  EXPECT_THAT(placed.spline().points(3).position(), ElementsAre(10, 21, 36));
  EXPECT_DOUBLE_EQ(placed.spline().points(0).roll(), kPi / 2);
  EXPECT_THAT(scene("type=\"Node\"").assets.at(0).spline().points(3).position(),
              ElementsAre(1, 0, 3));
  EXPECT_THAT(scene("instance=ExtResource(\"1\")").notes, Contains(HasSubstr("may be displaced")));
}

TEST(Godot, TurnsTiltIntoRollWithoutChangingTheShape) {
  const v1::Spline spline =
      MustImport(GodotRail(R"([node name="Rail" type="Path3D"])", "1, 4")).assets.at(0).spline();
  EXPECT_EQ(spline.framing(), v1::Spline::MINIMAL_TWIST);
  for (int i = 0; i < spline.points_size(); i += 3) {
    EXPECT_NEAR(spline.points(i).roll(), 1 + spline.points(i).position(2), 1e-12);
    EXPECT_LE(spline.points(i).roll() - spline.points(std::max(i - 3, 0)).roll(),
              kTiltTolerance + 1e-12);
  }
}

TEST(Godot, ReadsAPathsCurveFromTheProject) {
  ScratchFolder folder;
  const char* scene = R"gd([gd_scene format=2]
      [ext_resource path="res://box.tres" type="Curve2D" id=1]
      [node name="Way" type="Path2D"]
      position = Vector2( 5, 0 )
      scale = Vector2( 2, 3 )
      curve = ExtResource( 1 ))gd";
  const auto path = folder.path() / "scenes" / "a.tscn";
  EXPECT_THAT(MustImport(scene, {}, path).notes,
              Contains(HasSubstr("\"res://box.tres\" cannot be read")));
  folder.Write("project.godot", "");
  folder.Write("box.tres", R"gd([gd_resource type="Curve2D" format=2] [resource] _data = {"points":
      PoolVector2Array( 0,0,0,0,0,0, 0,0,0,0,1,0, 0,0,0,0,1,1, 0,0,0,0,0,0 )})gd");
  const v1::Asset way = MustImport(scene, {}, path).assets.at(0);
  EXPECT_TRUE(way.spline().closed());
  EXPECT_EQ(way.labels().at("y"), "down");
  EXPECT_THAT(way.spline().points().rbegin()->position(), ElementsAre(7, 3));
}

TEST(Godot, NamesClipsFramesAndCalls) {
  const Imported imported = MustImport(R"gd([gd_scene format=3]
      [sub_resource type="Animation" id="a"]
      tracks/0/type = "method"
      tracks/0/path = NodePath(".")
      tracks/0/keys = {"times": PackedFloat32Array(0.0416667), "values": [{"method": &"ring"}]}
      tracks/1/type = "audio"
      [sub_resource type="AnimationLibrary" id="l"]
      _data = {&"open": SubResource("a")}
      [sub_resource type="SpriteFrames" id="s"]
      animations = [{"frames": [{"duration": 1.0}, {"duration": 2.5}], "loop": 2, "name": &"run", "speed": 10.0}]
      [node name="Hero" type="AnimatedSprite2D"]
      text = "a \" [node]
      ; b"
      odd = Dictionary[String, int]({"a": inf_neg, Vector2(1, 2): Object(Key, "b": null)})
      sprite_frames = SubResource("s")
      [node name="AnimationPlayer" type="AnimationPlayer" parent="."]
      libraries = {"": SubResource("l"), "more": SubResource("l")}
      [node name="Other" type="AnimationPlayer" parent="."]
      libraries/ = SubResource("l"))gd");
  EXPECT_THAT(NamesIn(imported),
              ElementsAre("f/Hero/run", "f/open/root/calls", "f/more/open/root/calls",
                          "f/Other/open/root/calls", "f/open", "f/more/open", "f/Other/open"));
  EXPECT_EQ(imported.assets[0].frame_track().wrap(), v1::Wrap::PING_PONG);
  EXPECT_EQ(imported.assets[0].frame_track().frames(1).duration_ms(), 250);
  EXPECT_EQ(imported.assets[1].track().markers(0).time_ms(), 1000.0 / 24);
  EXPECT_THAT(imported.notes, Contains(HasSubstr("line 2: \"open\": tracks/1: skipped")));
}

TEST(Godot, RefusesADamagedFileWithItsLine) {
  const std::pair<std::string, const char*> cases[] = {
      {"[gd_scene format=3]\n[node name=\"a\"]\nb = Vector2(1,", "line 3: expected \")\""},
      {"[gd_scene format=3]\n[node name=\"a\"]\n<<<<<<< HEAD\nb = 1",
       "line 3: expected a property"},
      {"[gd_scene format=3]\n", "may be cut short"},
      {"[gd_scene]\n[node]\na = " + std::string(9999, '['), "less nesting"},
      {GodotRail("[node name=\"a\"]", "0"), "line 5: \"a\": tilts: must have 2 numbers, got 1"},
      {GodotRail("[node name=\"a\"]", "0, nan"), "tilts: item 1 must be a finite number"},
      {GodotValues("", "1, 0", "1, 1", "0, 1"), "line 2: tracks/0: times: must not fall"},
  };
  for (const auto& [file, want] : cases) EXPECT_THAT(ImportError(file), HasSubstr(want));
}

std::string UnityClip(std::string_view body,
                      std::string_view settings = "m_StopTime: 1, m_LoopTime: 0") {
  return fmt::format(
      "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  {}\n"
      "  m_AnimationClipSettings: {{{}}}\n",
      body, settings);
}

// From 0 at time 0 to `end` at time 1. `more` is added to the first key.
std::string UnityCurve(std::string_view list, std::string_view end, std::string_view out_slope,
                       std::string_view in_slope, std::string_view more = "") {
  const char* zero = end.starts_with('{') ? "{x: 0, y: 0, z: 0}" : "0";
  return fmt::format(
      "{}: [{{path: Body/Arm, attribute: glow, curve: {{m_Curve: [{{time: 0, value: {}, inSlope: "
      "{}, "
      "outSlope: {}, {}}}, {{time: 1, value: {}, inSlope: {}, outSlope: {}}}]}}}}]",
      list, zero, zero, out_slope, more, end, in_slope, zero);
}

TEST(Unity, PlaysCurvesByItsRules) {
  const std::string square = UnityCurve("m_FloatCurves", "1", "0", "2", "outWeight: .9");
  const char* ones = "{x: 1, y: 1, z: 1}";
  const char* none = "{x: 0, y: 0, z: 0}";
  const char* spin = "{x: 90, y: 720, z: 0}";
  const struct {
    const char* promise;
    std::string file;
    std::function<Vec4(double)> want;
    double tolerance = 1e-9;
  } cases[] = {
      {"a stale weight does not count", UnityClip(square),
       [](double t) { return Vec4{std::min(t * t, 1.0)}; }},
      {"a loop lasts until the stop", UnityClip(square, "m_StopTime: 1.5, m_LoopTime: 1"),
       [](double t) { return Vec4{std::min(std::pow(std::fmod(t, 1.5), 2), 1.0)}; }},
      {"and is cut to its span",
       UnityClip(square, "m_StartTime: .25, m_StopTime: .75, m_LoopTime: 1"),
       [](double t) { return Vec4{std::pow(0.25 + std::fmod(t, 0.5), 2)}; }},
      {"a legacy clip has a wrap mode", UnityClip(square + "\n  m_Legacy: 1\n  m_WrapMode: 4"),
       [](double t) { return Vec4{std::pow(std::remainder(t, 2), 2)}; }},
      {"one component steps, and z is mirrored",
       UnityClip(UnityCurve("m_PositionCurves", ones, "{x: 1, y: -Infinity, z: 1}", ones)),
       [](double t) {
         return t < 1 ? Vec4{t, 0, -t} : Vec4{1, 1, -1};
       }},
      {"components have their own weights",
       UnityClip(UnityCurve("m_ScaleCurves", ones, none, none,
                            "weightedMode: 2, outWeight: {x: .9, y: .2, z: .2}")),
       [](double t) {
         const auto of = [&](double weight) {
           return t < 1 ? BezierOfTime({weight, 0}, {2.0 / 3, 1}, t) : 1;
         };
         return Vec4{of(0.9), of(0.2), of(0.2)};
       },
       kFitTolerance},
      {"Euler angles make whole turns, about x and then y",
       UnityClip(UnityCurve("m_EulerCurves", spin, spin, spin)),
       [](double t) {
         const double x = std::min(t, 1.0) * kPi / 4;
         const double y = 8 * x;
         return Vec4{-std::cos(y) * std::sin(x), -std::sin(y) * std::cos(x),
                     -std::sin(y) * std::sin(x), std::cos(y) * std::cos(x)};
       },
       kFitTolerance},
  };
  for (const auto& c : cases) EXPECT_LT(StrayOf(c.file, 3, c.want), c.tolerance) << c.promise;
  EXPECT_THAT(NamesIn(MustImport(cases[0].file)), ElementsAre("f/Body/Arm/glow", "f"));
}

TEST(Unity, CountsSpritesAndKeepsEvents) {
  // A double cannot tell the two ids apart.
  const Imported imported = MustImport(UnityClip(R"(m_PPtrCurves: [{attribute: m_Sprite, curve: [
      {time: 0, value: {fileID: 9007199254740992}}, {time: .25, value: {fileID: 9007199254740993}},
      {time: .5, value: {fileID: 9007199254740992}}]}]
  m_Events: [{time: 0.083333336, functionName: Step}])"));
  EXPECT_THAT(NamesIn(imported), ElementsAre("f/root/m_Sprite", "f/events", "f"));
  std::string frames;
  for (const v1::Frame& frame : imported.assets[0].frame_track().frames()) {
    frames += fmt::format("{}:{} ", frame.index(), frame.duration_ms());
  }
  EXPECT_EQ(frames, "0:250 1:250 0:500 ");
  EXPECT_EQ(imported.assets[1].track().markers(0).time_ms(), 1000.0 / 12);
}

TEST(Unity, RefusesADamagedOrBinaryClip) {
  const std::string clip = UnityClip(UnityCurve("m_FloatCurves", "NaN", "0", "0"));
  EXPECT_THAT(ImportError(clip), HasSubstr("\"Body/Arm/glow\": key 1: value: must be a finite"));
  EXPECT_THAT(ImportError(clip.substr(0, clip.find("inSlope"))), HasSubstr("the YAML is damaged"));
  EXPECT_THAT(ImportError(clip.substr(0, clip.find("  m_AnimationClipS"))), HasSubstr("cut short"));
  EXPECT_THAT(ImportError(std::string(20, '\0'), "a.anim"), HasSubstr("Force Text"));
}

}  // namespace
}  // namespace curvecast
