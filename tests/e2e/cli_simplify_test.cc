#include <gmock/gmock.h>

#include <cmath>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr std::string_view kDense = R"({"assets": [
  {"name": "dense/lift", "labels": {"by": "mocap"}, "track": {"wrap": "PING_PONG", "clock": "main",
    "markers": [{"name": "half", "time_ms": 100}], "keys": [
      {"time_ms": 0, "value": [0]}, {"time_ms": 100, "value": [1]},
      {"time_ms": 200, "value": [2], "interp": "EASED", "ease": "BOUNCE_OUT"},
      {"time_ms": 900, "value": [50]}]}},
  {"name": "dense/rail", "spline": {"alpha": 1, "markers": [{"name": "stop", "point": 3}],
    "points": [{"position": [0, 0], "width_left": 2}, {"position": [1, 0]}, {"position": [2, 0]},
      {"position": [3, 0]}, {"position": [4, 0]}, {"position": [5, 0]}]}},
  {"name": "dense/walk", "frame_track": {"strip": {"count": 4, "frame_ms": 100}}}
]})";

TEST_F(Cli, SimplifyPrintsAssetsThatPutAccepts) {
  const std::string file = Write("dense.json", kDense);
  Ask({"put", file});
  const Finished done = Run({"simplify", "-r", "dense", "--tolerance=0.01"});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.err, HasSubstr("dense/lift: 4 keys to 3, error "));
  EXPECT_THAT(done.err, HasSubstr("dense/rail: 6 points to 4, error "));
  const json assets = json::parse(done.out).at("assets");
  ASSERT_EQ(assets.size(), 2);

  json lift = json::parse(kDense)["assets"][0];
  lift["track"]["keys"].erase(1);
  EXPECT_EQ(assets[0]["labels"], lift["labels"]);
  for (const char* field : {"wrap", "clock", "markers"}) {
    EXPECT_EQ(assets[0]["track"][field], lift["track"][field]) << field;
  }
  EXPECT_EQ(assets[0]["track"]["keys"][1], lift["track"]["keys"][1]);
  const json& rail = assets[1]["spline"];
  EXPECT_EQ(rail["kind"], "CUBIC");
  EXPECT_NEAR(rail["markers"][0]["distance"].get<double>(), 3, 1e-6);
  EXPECT_EQ(rail["points"][3]["width_left"], 2);

  EXPECT_EQ(Run({"simplify", "dense/lift", "dense/rail", "--file", file, "--tolerance=0.01"}).out,
            done.out);
  Ask({"put", Write("simple.json", done.out)});
  EXPECT_DOUBLE_EQ(Value({"dense/lift", "--time=150"}), 1.5);
}

// Two recorded lines, a ring of radius 100 and a branch off it, with all that can name a place.
json RecordedNetwork() {
  json ring = json::array();
  json branch = {{{"on", {{"spline", "./ring"}, {"point", 50}}}}};
  for (int i = 0; i < 200; ++i) {
    // The zigzag makes it longer than its simplified form.
    const double radius = 100 + (i % 2 == 0 ? 0.1 : -0.1);
    ring.push_back(
        {{"position", {radius * std::cos(i * M_PI / 100), radius * std::sin(i * M_PI / 100)}}});
    branch.push_back({{"position", {-(i + 1) / 2.0, 100.1 + (i + 1) * (i + 1) / 1000.0}}});
  }
  ring[0]["channels"] = {{"surface", 1}};
  ring[77]["channels"] = {{"surface", 2}};
  json file = json::parse(R"({"assets": [
    {"name": "net/ring", "spline": {"kind": "LINEAR", "closed": true, "stepped_channels": ["surface"],
      "markers": [{"name": "gate", "point": 120}]}},
    {"name": "net/branch", "spline": {}},
    {"name": "net/spur", "spline": {"markers": [{"name": "shed", "distance": 9}],
      "points": [{"on": {"spline": "./ring", "marker": "gate"}}, {"position": [-90, -120]}]}},
    {"name": "net/out", "route": {"markers": [{"name": "halt", "distance": 200}],
      "legs": [{"spline": "./ring", "from_distance": 600, "to_point": 50}, {"spline": "./branch", "to_point": 150}]}},
    {"name": "net/bus", "mover": {"spline": "./ring", "speed": 50, "from_point": 10, "to_point": 10,
      "stops": [{"point": 33, "wait_ms": 1e6}]}},
    {"name": "net/tram", "mover": {"spline": "./out", "speed": 50, "stops": [{"distance": 220, "wait_ms": 1e6}]}},
    {"name": "net/back", "mover": {"speed": 50, "stops": [{"distance": 100, "wait_ms": 1e6}],
      "route": {"legs": [{"spline": "./ring", "from_point": 7, "to_point": 90, "reverse": true}]}}},
    {"name": "net/idle", "mover": {"spline": "./ring", "speed": 50, "from_marker": "gate"}}]})");
  file["assets"][0]["spline"]["points"] = ring;
  file["assets"][1]["spline"]["points"] = branch;
  return file;
}

TEST_F(Cli, SimplifyKeepsEveryPlaceWhereItWas) {
  constexpr double kTolerance = 0.5;
  const std::string file = Write("net.json", RecordedNetwork().dump());
  const auto places = [&] {
    std::vector<json> found;
    for (const Words& words :
         {Words{"sample", "net/bus", "net/tram", "net/back", "--time=0,1e5,1e7"},
          Words{"sample", "net/spur", "net/branch", "--fraction=0,1"}}) {
      const json sampled = Ask(words);
      for (const json& asset : sampled["assets"]) {
        for (const json& sample : asset["samples"]) found.push_back(sample["value"]);
      }
    }
    return found;
  };
  Ask({"put", file});
  const std::vector<json> before = places();
  for (Words words : {Words{"net/ring"}, Words{"net/ring", "net/branch"}, Words{"-r", "net"},
                      Words{"--file", file}}) {
    SCOPED_TRACE(words.back());
    Ask({"put", file, "--lead=0"});
    words.insert(words.begin(), {"simplify", "--tolerance", std::to_string(kTolerance)});
    const Finished done = Run(words);
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(done.out.find("net/idle") != std::string::npos, words.back() == file);
    Ask({"put", Write("simple.json", done.out), "--lead=0"});
    EXPECT_LT(Ask({"measure", "net/ring"})["point_count"], 50);
    const std::vector<json> after = places();
    for (size_t i = 0; i < before.size(); ++i) {
      EXPECT_LE(std::hypot(after[i][0].get<double>() - before[i][0].get<double>(),
                           after[i][1].get<double>() - before[i][1].get<double>()),
                kTolerance)
          << i;
    }
    EXPECT_NEAR(Ask({"measure", "net/bus"})["length"].get<double>(), 200 * M_PI, 2);
    EXPECT_TRUE(Ask({"get", "net/branch"})["assets"][0]["spline"]["points"][0].contains("on"));
    for (const auto& [point, surface] : {std::pair{76.8, 1}, {77.2, 2}}) {
      const std::string at = std::to_string(100 * std::cos(point * M_PI / 100)) + "," +
                             std::to_string(100 * std::sin(point * M_PI / 100));
      EXPECT_EQ(Ask({"nearest", "net/ring", "--point=" + at})["samples"][0]["channels"]["surface"],
                surface);
    }
  }
  EXPECT_THAT(Run({"simplify", "net/out", "--tolerance=1"}).err,
              HasSubstr("simplify the splines of its legs"));
}

TEST_F(Cli, SimplifySaysWhyItChangesNothing) {
  PutLevel();
  const struct {
    Words words;
    int status;
    const char* message;
  } cases[] = {
      {{"simplify", "level/box", "--tolerance=1"}, 0, "4 points, unchanged"},
      {{"simplify", "level/box"}, 1, "--tolerance: is required"},
      {{"simplify", "level/box", "--tolerance=0"}, 1, "must be positive, got 0"},
      {{"simplify", "level10/walk", "--tolerance=1"}, 1, "this is a frame_track"},
      {{"simplify", "nothing", "--tolerance=1"}, 1, "nothing"},
  };
  for (const auto& c : cases) {
    const Finished done = Run(c.words);
    EXPECT_EQ(done.status, c.status) << c.message;
    EXPECT_THAT(done.err, HasSubstr(c.message));
  }
}

}  // namespace
}  // namespace curvecast
