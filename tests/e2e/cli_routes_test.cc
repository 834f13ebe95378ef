// Routes, channels, trains, steering and dollies, in every command that takes them.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

// The main line is 100 long, and a siding of 30 leaves it at a right angle after 40.
constexpr std::string_view kYard = R"({"assets": [
  {"name": "yard/main", "spline": {"kind": "LINEAR", "markers": [{"name": "exit", "distance": 40}],
    "points": [{"position": [0, 0], "channels": {"limit": 30, "=a,\"b\n": 1}},
               {"position": [100, 0], "channels": {"limit": 10}}]}},
  {"name": "yard/siding", "spline": {"kind": "LINEAR",
    "points": [{"on": {"spline": "./main", "marker": "exit"}}, {"position": [40, 30]}]}},
  {"name": "yard/in", "route": {"legs": [{"spline": "./main", "to_marker": "exit"}, {"spline": "./siding"}]}},
  {"name": "yard/engine", "mover": {"spline": "./in", "speed": 10}},
  {"name": "yard/car", "mover": {"follows": {"mover": "./engine", "behind": 15}}},
  {"name": "yard/lift", "mover": {"spline": "./main", "speed": 20, "wait_to_play": true}}
]})";

// The cart runs 10 along +X in a second, and the camera looks at it from the origin's side.
constexpr std::string_view kFilm = R"({"assets": [
  {"name": "film/rail", "spline": {"kind": "LINEAR", "points": [{"position": [0, 0, 0]}, {"position": [10, 0, 0]}]}},
  {"name": "film/cart", "mover": {"spline": "./rail", "duration_ms": 1000}},
  {"name": "film/eye", "dolly": {"mover": "./cart", "look_at_point": [0, 0, -10], "fov": 0.75}}
]})";

class CliRoutes : public Cli {
 protected:
  CliRoutes() { Ask({"put", Write("yard.json", kYard), Write("film.json", kFilm)}); }

  // The JSON chunk of the GLB file that a command prints.
  json Glb(Words words) {
    words.emplace_back("--format=glb");
    const Finished done = Run(words);
    if (done.status != 0) throw std::runtime_error(done.err);
    uint32_t size = 0;
    std::memcpy(&size, &done.out.at(12), sizeof size);
    return json::parse(done.out.substr(20, size));
  }
};

TEST_F(CliRoutes, FindsARouteThatCanBePasted) {
  for (const char* from : {"--from=main@100", "--from=./main@#1", "--from=yard/main@1e2"}) {
    const json found = Ask({"route", "yard", from, "--to=siding@#1"});
    EXPECT_NEAR(found["length"].get<double>(), 60 + 30, 1e-9) << from;
    const json asset = {{"name", "found"}, {"route", found["route"]}};
    Ask({"put", Write("found.json", asset.dump())});
    EXPECT_NEAR(Ask({"measure", "found"})["length"].get<double>(), 90, 1e-9) << from;
  }
  EXPECT_THAT(Run({"route", "yard", "--from=main@100", "--to=main@exit"}).out,
              HasSubstr("yard/main  100   exit  reverse\n\nlength 60\n"));
}

TEST_F(CliRoutes, SaysWhyThereIsNoRoute) {
  const std::pair<Words, const char*> cases[] = {
      {{"--from=main@100", "--one-way=main"}, "no way from"},
      {{"--from=main@0", "--max-turn=1.5"}, "no way from"},
      {{"--from=main@0", "--avoid=siding"}, "no way from"},
      {{"--from=main@50", "--heading=forward", "--max-turn=2"}, "no way from"},
      {{"--from=main@0", "--avoid=sidng"}, "no spline \"yard/sidng\""},
      {{"--from=main@0", "--avoid="}, "--avoid: a name must not be empty"},
      {{"--from=main@0", "--heading=up"}, "one of either, forward, reverse"},
      {{"--from=main"}, "--from: must be SPLINE@PLACE"},
      {{"--from=main@#-1"}, "# must have a point's index"},
      {{"--from=main@gate"}, "no marker \"gate\""},
      {{}, "--from: is required"},
  };
  for (auto [words, want] : cases) {
    words.insert(words.begin(), {"route", "yard", "--to=siding@10"});
    const Finished done = Run(words);
    EXPECT_EQ(done.status, 1) << want;
    EXPECT_THAT(done.err, HasSubstr(want));
  }
}

TEST_F(CliRoutes, TakesARouteWhereverItTakesASpline) {
  EXPECT_EQ(Ask({"sample", "yard/in", "--distance=50"})["samples"][0]["value"], json({40, 10}));
  EXPECT_NEAR(Ask({"nearest", "yard/in", "--point=45,20"})["samples"][0]["distance"].get<double>(),
              60, 1e-9);
  EXPECT_EQ(Ask({"bake", "-r", "yard", "--nodes-between=1"})["assets"].size(), 3U);
  EXPECT_EQ(Ask({"ribbon", "-r", "yard", "--count=9", "--width=2"})["ribbons"].size(), 3U);
  EXPECT_THAT(Run({"bake", "yard/in", "--count=2", "--format=glb"}).err,
              HasSubstr("put a mover on this route"));
}

TEST_F(CliRoutes, GivesTheTimeAtADistance) {
  EXPECT_NEAR(
      Ask({"sample", "yard/engine", "--distance=55"})["samples"][0]["time_ms"].get<double>(), 5500,
      1e-6);
  EXPECT_EQ(Run({"bake", "yard/lift", "--by=distance", "--spacing=50", "--columns=travelled,time",
                 "--format=csv"})
                .out,
            "travelled,time_ms\n0,0\n50,2500\n100,5000\n");
  const json clip = Glb({"bake", "yard/lift", "--by=distance", "--spacing=30"});
  EXPECT_EQ(clip["accessors"][0]["max"][0], 5);
  EXPECT_EQ(clip["accessors"][1]["max"][0], 100);
}

TEST_F(CliRoutes, KeepsTheNameOfAChannelAsText) {
  const Words bake = {"bake", "yard/main", "--count=3", "--columns=channels"};
  EXPECT_EQ(Ask(bake)["samples"][1]["channels"], json({{"=a,\"b\n", 1}, {"limit", 20}}));
  EXPECT_THAT(Run(bake).out, HasSubstr("channels.=a,\"b\\n"));
  Words csv = bake;
  csv.emplace_back("--format=csv");
  EXPECT_EQ(Run(csv).out, "\"channels.=a,\"\"b\n\",channels.limit\n1,30\n1,20\n1,10\n");
}

TEST_F(CliRoutes, ARibbonHasTheChannelsOfAllItsPieces) {
  const json channels =
      Ask({"ribbon", "yard/main", "--count=20001", "--width=2"})["ribbons"][0]["channels"];
  ASSERT_EQ(channels["limit"].size(), 20'001U);
  EXPECT_NEAR(channels["limit"][15'000].get<double>(), 15, 1e-9);
  EXPECT_THAT(
      Run({"ribbon", "yard/main", "--count=2", "--width=2", "--format=csv"}).out,
      testing::EndsWith("\"\"b\n\",channels.limit\n0,0,1,0,-1,1,30\n100,100,1,100,-1,1,10\n"));
  const json glb = Glb({"ribbon", "yard/main", "--count=3", "--width=2"});
  const json& mesh = glb["meshes"][0];
  EXPECT_EQ(mesh["extras"]["channels"], json({{"__A__B_", "=a,\"b\n"}, {"_LIMIT", "limit"}}));
  const json& limit = glb["accessors"][mesh["primitives"][0]["attributes"]["_LIMIT"].get<int>()];
  EXPECT_EQ(limit["count"], 6);
  EXPECT_EQ(limit["min"][0], 10);
}

TEST_F(CliRoutes, ListsMoversInRunningOrder) {
  Ask({"clock", "--pause", "--seek=3000"});
  std::vector<std::pair<std::string, double>> order;
  const json listed = Ask({"movers", "yard", "--sort=travelled"});
  for (const json& mover : listed["movers"])
    order.emplace_back(mover["name"], std::round(mover["travelled"].get<double>()));
  EXPECT_THAT(order, ElementsAre(std::pair("yard/engine", 30), std::pair("yard/car", 15),
                                 std::pair("yard/lift", 0)));
  EXPECT_THAT(Run({"movers", "yard"}).out,
              testing::AllOf(HasSubstr("15 behind yard/engine"), HasSubstr("waits to be played")));
}

TEST_F(CliRoutes, PlaysSteeredInstances) {
  // It passes the marker at 40 after 2 s, turns back after 3 s, and passes it again after 4 s.
  const std::string file = Write("lift.json", R"({"instances": [{"target": {"name": "yard/lift"},
      "revision": 1, "changes": [{"time_ms": 1000, "rate": 0}, {"time_ms": 1000, "rate": 1},
        {"time_ms": 2000, "rate": 1}, {"time_ms": 3000, "rate": -1}]}]})");
  const json events = Ask({"events", "--instances", file, "--from=0", "--to=9000"})["events"];
  ASSERT_EQ(events.size(), 2U);
  EXPECT_NEAR(events[1]["time_ms"].get<double>(), 4000, 1e-6);
  EXPECT_THAT(Run({"events", "--instances", file, "--from=0", "--to=9000"}).out,
              HasSubstr("yard/lift [0]"));

  Ask({"clock", "--pause", "--seek=3500"});
  const json folded = Ask({"rebase", file, "--keep=0"});
  EXPECT_LT(folded["instances"][0].value("changes", json::array()).size(), 4U);
  for (const std::string& each : {file, Write("folded.json", folded.dump())}) {
    const json mover = Ask({"movers", "--instances", each})["movers"][0];
    EXPECT_NEAR(mover["distance"].get<double>(), 50, 1e-6);
    EXPECT_FALSE(mover.contains("wait_to_play"));
  }
}

TEST_F(CliRoutes, ADollyLooksWhereItIsTold) {
  const json shot = Ask({"sample", "film/eye", "--time=500", "--look-at=5,3,4"})["samples"][0];
  EXPECT_EQ(shot["fov"], 0.75);
  EXPECT_NEAR(shot["direction"][1].get<double>(), 0.6, 1e-12);
  EXPECT_NEAR(shot["direction"][2].get<double>(), 0.8, 1e-12);
}

TEST_F(CliRoutes, BakesADollyToAGltfCamera) {
  const json glb = Glb({"bake", "film/eye", "--fps=4"});
  EXPECT_EQ(glb["nodes"][0]["camera"], 0);
  EXPECT_EQ(glb["cameras"][0]["perspective"]["yfov"], 0.75);
  // It starts out looking along -Z, as a glTF camera does with no rotation.
  EXPECT_NEAR(std::abs(glb["nodes"][0]["rotation"][3].get<double>()), 1, 1e-6);
  // It ends turned by 45 degrees about +Y, towards -X.
  const json last = Glb({"bake", "film/eye", "--count=1", "--from=1000"})["nodes"][0]["rotation"];
  EXPECT_NEAR(last[1].get<double>() / last[3].get<double>(), std::tan(M_PI / 8), 1e-6);
}

TEST_F(CliRoutes, ACameraFramesAGroup) {
  Ask({"put", Write("duel.json", R"({"assets": [
      {"name": "rig", "camera_rig": {"view_size": [10, 10], "framing": {}}},
      {"name": "red", "track": {"keys": [{"value": [0, 0]}]}},
      {"name": "blue", "track": {"keys": [{"value": [30, 0]}]}}]})")});
  const std::string red = Write("red.csv", "time_ms,x,y\n0,0,0\n");
  for (const Words& group : {Words{"camera", "rig", "--follow=red", "--follow=blue"},
                             Words{"camera", "rig", "--targets", red, "--targets",
                                   Write("blue.csv", "time_ms,x,y\n0,30,0\n")}}) {
    const json frame = Ask(group)["frames"][0];
    EXPECT_EQ(frame["scale"], 3);
    EXPECT_EQ(frame["corner"], json({0, -15}));
  }
  EXPECT_THAT(Run({"camera", "rig", "--targets", red, "--targets",
                   Write("late.csv", "time_ms,x,y\n5,0,0\n")})
                  .err,
              HasSubstr("must have the same times"));
}

TEST_F(CliRoutes, PlotsLegsPlacesChannelsTrainsAndDollies) {
  Ask({"put", Write("driver.json", R"({"name": "driver", "mover": {
      "route": {"legs": [{"spline": "yard/in"}]}, "drive": {"top_speed": 9, "acceleration": 2}}})")});
  const std::pair<const char*, Words> cases[] = {
      {"yard/in",
       {"route, 2 legs, length 70", ">0: yard/main<", ">1: yard/siding<", ">exit<", ">limit<"}},
      {"yard/siding", {">on yard/main<"}},
      {"yard/car", {"Carriage 15 behind yard/engine, on yard/in"}},
      {"driver", {"its own route", ">speed<"}},
      {"film/eye", {"Dolly on film/cart, looking at a point", ">lines of sight<"}},
  };
  for (const auto& [name, wanted] : cases) {
    const std::string svg = Run({"plot", name}).out;
    for (const std::string& text : wanted) EXPECT_THAT(svg, HasSubstr(text)) << name;
    EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("nan|inf"))) << name;
  }
}

}  // namespace
}  // namespace curvecast
