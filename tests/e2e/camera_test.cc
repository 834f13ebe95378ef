// The camera command, and with it both camera calls over a real channel.

#include <gmock/gmock.h>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/cli_fixture.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class CliCamera : public Cli {
 protected:
  CliCamera() {
    Ask({"put", Write("level.json", R"({"assets": [
      {"name": "rig", "camera_rig": {"view_size": [200, 100], "box_size": [20, 20],
        "mode": "platform_locked",
        "triggers": [{"from": [150, -99], "to": [150, 99], "increasing": "x_locked"}]}},
      {"name": "run", "track": {"keys": [
        {"time_ms": 0, "value": [0, 0]}, {"time_ms": 1000, "value": [200, 40]}]}}]})")});
  }
};

TEST_F(CliCamera, BakesBehindAnAsset) {
  const json frames = Ask({"camera", "rig", "--follow=run", "--fps=2", "--size=4,4"}).at("frames");
  ASSERT_EQ(frames.size(), 3);
  EXPECT_EQ(frames[2], json::parse(R"({"time_ms": 1000, "corner": [42, -18], "box": [142, 32],
    "target_on_screen": [158, 58], "mode": "x_locked", "triggers": [0]})"));
  const json airborne = Ask({"camera", "rig", "--follow=run", "--to=500", "--airborne"});
  EXPECT_EQ(airborne.at("frames").at(30).at("corner"), json({-10, -50}));
  EXPECT_THAT(Run({"camera", "rig", "--follow=run"}).out, HasSubstr("x_locked"));
}

TEST_F(CliCamera, StepsThroughATableOfManyCalls) {
  std::string table = "Grounded,time_ms,x,y,lives\ntrue,0,0,0,3\n";
  for (int i = 1; i < 5000; ++i) table += fmt::format("0,{},{},70,3\n", i, i);
  table += "TRUE,5000,5000,30,3\n";
  const json frames = Ask({"camera", "rig", "--targets", Write("play.csv", table)}).at("frames");
  ASSERT_EQ(frames.size(), 5001);
  EXPECT_EQ(frames[149].at("corner"), json({39, -50}));
  EXPECT_EQ(frames[150].at("triggers"), json::array({0}));
  // Still locked where the first call left it, with the box pushed to 60 and back to 40.
  EXPECT_EQ(frames[5000].at("corner"), json({40, -10}));
}

TEST_F(CliCamera, TakesABakeAsItsTargets) {
  const std::string baked = Write("baked.csv", "");
  Ask({"bake", "run", "--fps=10", "--columns=time_ms,value", "-o", baked});
  EXPECT_EQ(Ask({"camera", "rig", "--targets", baked}).at("frames"),
            Ask({"camera", "rig", "--follow=run", "--fps=10"}).at("frames"));
}

TEST_F(CliCamera, SaysWhatIsWrong) {
  const std::pair<Words, const char*> cases[] = {
      {{}, "exactly one of --follow, --targets"},
      {{"--follow=run", "--size=3"}, "--size: must be 2 numbers"},
      {{"--targets=none.csv", "--fps=3"}, "--fps: applies only to --follow"},
      {{"--targets", Write("a.csv", "time_ms,x\n0,1\n")}, "y is missing"},
      {{"--targets", Write("b.csv", "time_ms,x,y\n5,1,1\n4,1,1\n")}, "line 3: time_ms: must not"},
      {{"--targets", Write("c.csv", "time_ms,x,y,grounded\n5,1,1,2\n")}, "line 2: grounded: must"},
  };
  for (auto [words, want] : cases) {
    words.insert(words.begin(), {"camera", "rig"});
    const Finished done = Run(words);
    EXPECT_EQ(done.status, 1) << want;
    EXPECT_THAT(done.err, HasSubstr(want));
  }
}

TEST_F(CliCamera, TheCallsGiveTheirStatusCodes) {
  const Client client({.address = server_.address()});
  for (const auto& [name, want] :
       {std::pair("none", ErrorCode::kNotFound), std::pair("run", ErrorCode::kInvalidArgument)}) {
    const std::string text = fmt::format("rig {{name: '{}'}}", name);
    EXPECT_EQ(ErrorOf(client.StepCamera(Parse<v1::StepCameraRequest>(text))).code, want);
    const auto ignore = [](const v1::BakeCameraResponse&) { return Result<>(); };
    EXPECT_EQ(ErrorOf(client.BakeCamera(Parse<v1::BakeCameraRequest>(text), ignore)).code, want);
  }
  v1::StepCameraRequest huge;
  for (int i = 0; i < 50'001; ++i) huge.mutable_targets()->add_time_ms(0);
  EXPECT_EQ(ErrorOf(client.StepCamera(huge)).code, ErrorCode::kResourceExhausted);
}

}  // namespace
}  // namespace curvecast
