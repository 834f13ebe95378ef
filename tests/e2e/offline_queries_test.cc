#include "curvecast/tests/e2e/release_fixture.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using OfflineQueries = Release;

TEST_F(OfflineQueries, EachAnswersFromAPackAndFromAFile) {
  const std::string file = Write("levels/yard.json", kYard);
  AskOffline({"build", At("levels"), "-o", At("game.pack")});
  const std::string cars = Write(
      "cars.json",
      R"({"instances": [{"target": {"name": "yard/car"}, "start_ms": 1000, "revision": 1}]})");
  const struct {
    Words words;
    const char* pointer;
    double want;
  } cases[] = {
      {{"list", "yard"}, "/assets/3/revision", 1},
      {{"get", "yard/car"}, "/assets/0/mover/speed", 10},
      {{"measure", "yard/siding"}, "/length", 30},
      {{"sample", "yard/car", "--time=1500"}, "/samples/0/value/0", 15},
      {{"sample", "yard/car"}, "/samples/0/value/0", 0},
      {{"sample", "yard/car", "--at=+2s"}, "/samples/0/value/0", 20},
      {{"nearest", "yard/road", "--point=30,4"}, "/samples/0/gap", 4},
      {{"bake", "yard/car", "--count=3"}, "/samples/1/value/0", 50},
      {{"bake", "-r", "yard/car", "--count=3"}, "/assets/0/samples/1/value/0", 50},
      {{"ribbon", "yard/road", "--count=2", "--width=2"}, "/ribbons/0/distance/1", 100},
      {{"simplify", "yard/road", "--tolerance=0.1"}, "/assets/0/spline/points/0/position/0", 0},
      {{"events", "yard/car", "--from=0", "--to=9000"}, "/events/0/time_ms", 4000},
      {{"events", "-r", "yard", "--since=now", "--until=+5s"}, "/events/0/time_ms", 4000},
      {{"events", "--instances", cars, "--from=0", "--to=9000"}, "/events/0/time_ms", 5000},
      {{"movers", "--at=+3s"}, "/movers/0/distance", 30},
      {{"movers", "--instances", cars, "--at=+3s"}, "/movers/0/distance", 20},
      {{"rebase", cars}, "/instances/0/start_ms", 1000},
      {{"route", "yard", "--from=road@0", "--to=siding@10"}, "/length", 50},
      {{"camera", "yard/rig", "--follow=yard/car", "--fps=1"}, "/frames/10/time_ms", 10'000},
  };
  for (const std::string& source : {"--pack=" + At("game.pack"), "--file=" + file}) {
    for (const auto& c : cases) {
      Words words = c.words;
      words.push_back(source);
      SCOPED_TRACE(testing::PrintToString(words));
      EXPECT_NEAR(AskOffline(words).at(json::json_pointer(c.pointer)), c.want, 1e-6);
    }
    EXPECT_THAT(Offline({"plot", "yard/car", source}).out, HasSubstr("</svg>"));
  }
  // Or the rest would prove nothing.
  ExpectRefusal(Offline({"list"}), "cannot read the token file");
}

TEST_F(OfflineQueries, AReplayAnswersAsItsServerDid) {
  Ask({"put", Write("yard.json", kYard)});
  const std::string start = Ask({"movers"}).at("server_ms").dump();
  std::string faster(kYard);
  faster.replace(faster.find(R"("speed": 10)"), 11, R"("speed": 20)");
  PutConstant("other", 1);
  Ask({"put", Write("yard.json", faster), "--note=faster"});
  const std::string end = Ask({"movers"}).at("server_ms").dump();
  Ask({"export", "yard", "--since", start, "-o", At("bug.pack")});

  for (Words words : {Words{"movers", "yard", "--at", start}, Words{"movers", "yard", "--at", end},
                      Words{"sample", "yard/car", "--at", end}, Words{"diff", "yard", "--from=1"},
                      Words{"get", "yard/car", "--revision=1"}, Words{"list", "yard"}}) {
    const json live = Ask(words);
    words.push_back("--pack=" + At("bug.pack"));
    EXPECT_EQ(AskOffline(words), live) << words[0];
  }
  const json history = AskOffline({"history", "--pack", At("bug.pack")});
  EXPECT_EQ(history.at("oldest_revision"), 1);
  ASSERT_EQ(history.at("revisions").size(), 1);
  EXPECT_EQ(history.at("revisions").at(0).at("note"), "faster");
  EXPECT_EQ(Offline({"diff", "--names", "--pack", At("bug.pack")}).out, "changed  yard/car\n");
  EXPECT_EQ(AskOffline({"measure", "yard/car", "--pack", At("bug.pack")}).at("duration_ms"), 5000);
}

TEST_F(OfflineQueries, WhatAFileLacksComesFromTheServerOrAPack) {
  Ask({"put", Write("yard.json", kYard)});
  Ask({"clock", "--pause", "--seek=2000"});
  Ask({"export", "-o", At("game.pack")});
  const std::string file = Write("van.json", R"([
    {"name": "way", "route": {"legs": [{"spline": "yard/road", "from_distance": 50}]}},
    {"name": "van", "mover": {"spline": "way", "speed": 5}},
    {"name": "ramp", "track": {"keys": [{"value": [0]}, {"time_ms": 4000, "value": [4]}]}}])");
  EXPECT_NEAR(Value({"van", "--file", file}), 60, 1e-9);
  EXPECT_NEAR(
      AskOffline({"measure", "way", "--file", file, "--pack", At("game.pack")}).at("length"), 50,
      1e-9);
  ExpectRefusal(Offline({"measure", "van", "--file", file}), "holds no asset \"yard/road\"");

  EXPECT_EQ(AskOffline({"measure", "ramp", "--file", file}).at("duration_ms"), 4000);
  EXPECT_EQ(Value({"ramp", "--file", file}), 0);
  EXPECT_EQ(Value({"ramp", "--file", file, "--server", server_.address()}), 2);
}

}  // namespace
}  // namespace curvecast
