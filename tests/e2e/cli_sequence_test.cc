// Sequences on the command line, and splines as other programs' curves.
#include <gmock/gmock.h>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

// From 1 s on, a car drives along +Z at 10 a second, with a flag 2 above it.
class CliSequence : public Cli {
 protected:
  CliSequence() {
    Ask({"put", "--lead=0", Write("intro.json", R"({"assets": [
      {"name": "a/road", "spline": {"points": [{"position": [0, 0, 0]}, {"position": [0, 0, 40]}]}},
      {"name": "a/car", "mover": {"spline": "./road", "speed": 10}},
      {"name": "a/fade", "track": {"drives": {"node": "=flag", "property": "tint"},
        "keys": [{"value": [0, 1]}, {"time_ms": 2000, "value": [2, 1]}, {"time_ms": 4000, "value": [4, 1]}]}},
      {"name": "a/scene", "sequence": {
        "nodes": [{"name": "car"}, {"name": "=flag", "parent": "car", "translation": [0, 2, 0],
                   "camera": {"fov": 1}}],
        "clips": [{"asset": "./car", "drives": {"node": "car"}, "start_ms": 1000}, {"asset": "./fade"}],
        "markers": [{"name": "horn", "time_ms": 2500}]}}]})")});
  }
};

TEST_F(CliSequence, PrintsEachNodeInEveryFormat) {
  const auto sample = Ask({"sample", "a/scene", "--time=3000", "--nodes", "=flag", "--world"});
  const nlohmann::json& nodes = sample["samples"][0]["nodes"];
  EXPECT_EQ(sample["samples"][0]["camera"], "=flag");
  ASSERT_EQ(nodes.size(), 1);
  EXPECT_NEAR(nodes["=flag"]["translation"][2], 20, 1e-6);
  EXPECT_EQ(nodes["=flag"]["channels"]["tint"], nlohmann::json({3, 1}));

  EXPECT_EQ(Run({"sample", "a/scene", "--time=3000", "--columns=camera,translation,channels"}).out,
            "camera =flag\n"
            "node   translation  channels\n"
            "car    0, 0, 20\n"
            "=flag  0, 2, 0      tint 3, 1\n");
  const Words bake = {"bake", "a/scene", "--count=2", "--nodes==flag", "--columns=camera,channels"};
  const auto with = [&](const std::string& flag) {
    Words words = bake;
    words.push_back(flag);
    return Run(words).out;
  };
  EXPECT_EQ(with("--format=csv"),
            "camera,\"'=flag.channels.tint.0\",\"'=flag.channels.tint.1\"\n"
            "\"'=flag\",0,1\n\"'=flag\",4,1\n");
  const float floats[] = {0, 1, 4, 1};
  EXPECT_EQ(with("--format=f32"),
            std::string(reinterpret_cast<const char*>(floats), sizeof floats));
  EXPECT_THAT(Run({"sample", "a/scene", "--nodes=cat"}).err, HasSubstr("has no node \"cat\""));
}

TEST_F(CliSequence, TheOtherCommandsTakeOne) {
  EXPECT_NEAR(Ask({"measure", "a/scene"})["duration_ms"], 5000, 1e-3);
  EXPECT_EQ(Ask({"events", "a/scene", "--from=0", "--to=9000"})["events"][0]["name"], "horn");
  EXPECT_THAT(Run({"plot", "a/scene"}).out,
              testing::AllOf(HasSubstr(">horn<"), HasSubstr(">=flag: tint.1<")));
  const std::string instances = Write("instances.json", R"({"instances": [
      {"target": {"name": "a/scene"}, "rate": 0, "from_ms": 2000,
       "transform": {"translation": [7, 0, 0]}}]})");
  const auto played = Ask({"movers", "--instances", instances, "--world"})["sequences"][0];
  EXPECT_EQ(played["nodes"]["=flag"]["translation"][0], 7);
  EXPECT_NEAR(played["nodes"]["=flag"]["translation"][2], 10, 1e-6);

  const auto simpler = nlohmann::json::parse(Run({"simplify", "a/fade", "--tolerance=0.1"}).out);
  const nlohmann::json& track =
      (simpler.contains("assets") ? simpler["assets"][0] : simpler)["track"];
  EXPECT_EQ(track["keys"].size(), 2);
  EXPECT_EQ(track["drives"]["property"], "tint");
  // A sequence has no tolerance, so a folder's is passed over.
  EXPECT_EQ(Ask({"bake", "-r", "a", "--tolerance=1"})["assets"].size(), 3);
}

class CliCurves : public Cli {
 protected:
  CliCurves() {
    Ask({"put", "--lead=0", Write("curves.json", R"({"assets": [
      {"name": "c/loop", "spline": {"closed": true, "points": [
        {"position": [0, 0]}, {"position": [30, 5]}, {"position": [20, 40]}]}},
      {"name": "c/\"box\"", "spline": {"kind": "LINEAR", "closed": true, "points": [
        {"position": [0, 0]}, {"position": [30, 0]}, {"position": [30, 40]}]}},
      {"name": "c/high", "spline": {"kind": "BEZIER", "points": [{"position": [0, 0]},
        {"position": [9, 30]}, {"position": [20, -30]}, {"position": [30, 50]}, {"position": [40, -20]},
        {"position": [50, 0]}]}},
      {"name": "c/part", "route": {"legs": [{"spline": "./loop", "from_distance": 7, "to_distance": 70,
        "reverse": true}]}},
      {"name": "d/barrel", "spline": {"closed": true, "points": [
        {"position": [0, 0, 0], "roll": 0}, {"position": [30, 9, 5], "roll": 2},
        {"position": [40, 0, 40], "roll": 4}, {"position": [0, -7, 30], "roll": 6}]}},
      {"name": "d/stairs", "spline": {"kind": "LINEAR", "points": [{"position": [0, 0, 0]},
        {"position": [10, 9, 0], "roll": 0}, {"position": [10, 18, 10], "roll": 1}]}}]})")});
  }

  // The most by which a column of the two differs, at even shares of their lengths.
  double GapIn(const std::string& column, const std::string& name, const std::string& copy) {
    const auto both = Ask({"bake", name, copy, "--count=200", "--columns", column})["assets"];
    double gap = 0;
    for (size_t i = 0; i < 200; ++i) {
      const std::vector<double> first = both[0]["samples"][i][column];
      const std::vector<double> second = both[1]["samples"][i][column];
      for (size_t axis = 0; axis < first.size(); ++axis)
        gap = std::max(gap, std::abs(first[axis] - second.at(axis)));
    }
    return gap;
  }

  std::string Out(const std::string& file) { return (folder_.path() / file).string(); }
};

TEST_F(CliCurves, SvgAndGodotCurvesImportAsTheSameShape) {
  Ask({"bake", "-r", "c", "-o", Out("all.svg")});
  Ask({"put", "--lead=0", Out("all.svg")});
  for (const auto& [name, within] : {std::pair<std::string, double>{"loop", 1e-5},
                                     {"\"box\"", 1e-5},
                                     {"part", 1e-5},
                                     {"high", 2e-4}}) {
    Ask({"bake", "c/" + name, "-o", Out("one.tres")});
    Ask({"put", "--lead=0", Out("one.tres")});
    for (const std::string& copy : {"all/" + name, std::string("one")}) {
      EXPECT_LT(GapIn("value", "c/" + name, copy), within) << name << " as " << copy;
      EXPECT_EQ(Ask({"measure", copy})["closed"], Ask({"measure", "c/" + name})["closed"]);
    }
  }
  EXPECT_EQ(Run({"bake", "c/\"box\"", "--format=tres"}).out,
            "[gd_resource type=\"Curve2D\" format=3]\n\n[resource]\n_data = {\n\"points\": "
            "PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 30, 0, 0, 0, 0, 0, 30, 40, 0, 0, 0, "
            "0, 0, 0)\n}\npoint_count = 4\n");
  EXPECT_THAT(Run({"bake", "c/high", "--format=svg", "--tolerance=0.5"}).err,
              HasSubstr("within 0.5"));
}

TEST_F(CliCurves, AGodotCurveKeepsItsFrameAsTilt) {
  for (const char* name : {"d/barrel", "d/stairs"}) {
    Ask({"bake", name, "-o", Out("one.tres")});
    Ask({"put", "--lead=0", Out("one.tres")});
    EXPECT_LT(GapIn("value", name, "one"), 1e-5) << name;
    // 0.005 radians on the way out, and 0.02 on the way in.
    EXPECT_LT(GapIn("up", name, "one"), 0.025) << name;
    EXPECT_EQ(Ask({"measure", "one"})["closed"], Ask({"measure", name})["closed"]);
  }
}

TEST_F(CliCurves, SaysWhatAFormatCannotHold) {
  EXPECT_THAT(Run({"bake", "d/barrel", "--format=svg"}).err, HasSubstr("SVG holds 2 dimensions"));
  EXPECT_THAT(Run({"bake", "-r", "c", "--format=tres"}).err, HasSubstr("holds one curve"));
  EXPECT_THAT(Run({"bake", "main", "--format=tres"}).err, HasSubstr("got a clock"));
  EXPECT_THAT(Run({"bake", "c/loop", "--format=svg", "--count=9"}).err,
              HasSubstr("--count: cannot go with .svg"));
}

}  // namespace
}  // namespace curvecast
