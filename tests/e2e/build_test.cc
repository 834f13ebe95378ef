#include <fmt/format.h>

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/release_fixture.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

using Build = Release;

TEST_F(Build, MakesAPackThatAGamePlays) {
  Write("levels/yard.json", kYard);
  Write("levels/paths/lane.csv", "x,y\n0,0\n3,4\n");
  Write("levels/README.md", "Levels.\n");
  Write("levels/scores.csv", "name,town\nada,york\n");
  EXPECT_EQ(AskOffline({"build", At("levels"), "-o", At("game.pack")}).at("asset_count"), 5);

  const auto replica = Replica::OpenPack(At("game.pack"));
  ASSERT_TRUE(replica) << replica.error().message;
  EXPECT_TRUE((*replica)->CheckEvaluator());
  const auto view = (*replica)->At(2500);
  ASSERT_TRUE(view);
  Handle car("yard/car");
  EXPECT_NEAR(view->Move<Vec2>(car).value().position[0], 25, 1e-9);
  EXPECT_NEAR(AskOffline({"measure", "paths/lane", "--pack", At("game.pack")}).at("length"), 5,
              1e-9);
}

TEST_F(Build, GivesTheSameBytesForTheSameFiles) {
  Write("here/yard.json", kYard);
  Write("here/z/lane.csv", "x,y\n0,0\n3,4\n");
  std::string shuffled(kYard);
  shuffled.replace(shuffled.find(R"("a": "1", "b": "2")"), 18, R"("b": "2", "a": "1")");
  Write("far/away/z/lane.csv", "x,y\r\n0,0\r\n3,4\r\n");
  Write("far/away/yard.json", shuffled);
  AskOffline({"build", At("here"), "-o", At("first.pack")});
  // From the second time on, the folder holds the output.
  for (int run = 0; run < 4; ++run) {
    AskOffline({"build", At("far/away/"), "-o", At("far/away/game.pack")});
    EXPECT_EQ(ReadWholeFile(At("far/away/game.pack")), ReadWholeFile(At("first.pack")));
  }
}

TEST_F(Build, AnExportOfOneRevisionAlwaysHasTheSameBytes) {
  Ask({"put", Write("yard.json", kYard)});
  Ask({"export", "-o", At("first.pack")});
  for (int run = 0; run < 4; ++run) {
    if (run == 2) server_.Restart();
    Ask({"export", "-o", At("again.pack")});
    EXPECT_EQ(ReadWholeFile(At("again.pack")), ReadWholeFile(At("first.pack")));
  }
}

TEST_F(Build, RefusesAnyFaultAndKeepsTheLastPack) {
  Write("levels/yard.json", kYard);
  const Words build = {"build", At("levels"), "-o", At("game.pack")};
  AskOffline(build);
  const std::string good = ReadWholeFile(At("game.pack"));
  const struct {
    std::string file;
    std::string text;
    std::string cause;
  } cases[] = {
      {"a.json", R"({"name": "a", "mover": {"spline": "yard/road", "speed": -1}})",
       R"(a.json: line 1: asset "a": speed)"},
      {"a.json", R"({"name": "a", "mover": {"spline": "nowhere", "speed": 1}})", "\"nowhere\""},
      {"a.json", R"({"name": "a", "track": {"clock": "match", "keys": [{"value": [1]}]}})",
       "\"match\""},
      {"a.json", R"({"name": "main", "track": {"keys": [{"value": [1]}]}})", "is a clock"},
      {"a.json", R"({"name": "yard/car", "clock": {}})", "is already used at"},
      {"a.json", R"({"name": "a" "track": {"keys": []}})", "a.json: line 1"},
      {"a.json", R"({"name": "a", "splin": {}})", "did you mean"},
      {"a.json", "<<<<<<< HEAD\n" + std::string(kYard), "a.json: line 1"},
      {"a.json", "", "a.json: line 1: the file is empty"},
      {"a.json", R"({"asets": [{"name": "a", "clock": {}}]})", R"(did you mean "assets")"},
      {"a.json", R"({"name": "a", "trak": {}})", R"(did you mean "track")"},
      {"a.json", "{\"compressionlevel\": -1,\n<<<<<<< HEAD\n", "a.json: line 2"},
      {"a.json", R"({"backgroundcolor": "#000000", )", "a.json: line 1"},
      {"a.json", R"({"name": "ann/a", "overlay": "ann", "track": {}})", "use --overlay"},
      {"a.csv", "x,yy\n0,0\n1,1\n", "a.csv"},
      {"a.csv", "X; Y\r\n", "a.csv"},
      {"a.csv", "x,y,name\n0,0,caf\xE9\n1,1,\n", "not UTF-8"},
      {"a.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"a.json", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
  };
  for (const bool is_in_project : {false, true}) {
    if (is_in_project) Write("levels/project.godot", "config_version=5\n");
    for (const auto& c : cases) {
      if (is_in_project && c.text.empty()) continue;
      SCOPED_TRACE(c.text);
      const std::string file = Write("levels/" + c.file, c.text);
      ExpectRefusal(Offline(build), c.cause);
      EXPECT_EQ(ReadWholeFile(At("game.pack")), good);
      std::filesystem::remove(file);
    }
  }
  std::filesystem::create_directory(At("empty"));
  ExpectRefusal(Offline({"build", At("empty"), "-o", At("game.pack")}), "holds no assets");
}

TEST_F(Build, HoldsAssetsToTheServersLimits) {
  std::string table = "x,y\n";
  for (int i = 0; i <= 1'000'000; ++i) table += fmt::format("{},0\n", i);
  Write("levels/long.csv", table);
  ExpectRefusal(Offline({"build", At("levels")}), "at most 1000000 points");
}

TEST_F(Build, ImportChecksAllThatNeedsNoCatalog) {
  const std::string yard = Write("yard.json", kYard);
  const auto mover = [&](const std::string& fields) {
    return Write("van.json", R"({"name": "yard/van", "mover": {)" + fields + "}}");
  };
  ExpectRefusal(Offline({"import", yard, mover(R"("spline": "./road", "speed": -1)")}), "speed");
  ExpectRefusal(Offline({"import", mover(R"("spline": "shared/ring", "speed": -1)")}),
                R"(van.json: line 1: asset "yard/van": speed)");
  ExpectRefusal(Offline({"import", yard, mover(R"("spline": "yard/rig", "speed": 1)")}),
                "needs the spline");
  ExpectRefusal(Offline({"import", yard, mover(R"("spline": "./raod", "speed": 1)")}),
                "\"yard/raod\"");
  EXPECT_EQ(Offline({"import", At("van.json"), "--partial"}).status, 0);

  const Finished shared = Offline({"import", mover(R"("spline": "shared/ring", "clock": "match",
      "stops": [{"marker": "pit"}], "drive": {"top_speed": 9, "acceleration": 2, "cornering": 1, "limit": "limit"})")});
  EXPECT_EQ(shared.status, 0) << shared.err;
  EXPECT_THAT(shared.err, HasSubstr(R"("shared/ring" is in none of these files)"));
}

TEST_F(Build, AnSvgTakesItsLinkedStyleSheet) {
  Write("levels/map.svg",
        R"(<?xml-stylesheet href='look.css'?><svg><path id="a" d="M0 0H9"/></svg>)");
  const Words build = {"build", At("levels"), "-o", At("game.pack")};
  EXPECT_THAT(Offline(build).err, HasSubstr("its style sheet cannot be read"));
  Write("levels/look.css", "#a { transform: translate(20px, 30px) }");
  AskOffline(build);
  EXPECT_EQ(Value({"map/a", "--distance=0", "--pack", At("game.pack")}), 20);
}

}  // namespace
}  // namespace curvecast
