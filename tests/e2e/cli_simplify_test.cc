#include <gmock/gmock.h>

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
