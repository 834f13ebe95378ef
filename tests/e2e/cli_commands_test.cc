#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "curvecast/tests/e2e/cli_fixture.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Pointwise;
// Runs the command with no server.
Finished Curvecast(Words words) {
  words.insert(words.begin(), ProgramPath("curvecast"));
  return RunProgram(words);
}

// The first number of each sample's `value`.
std::vector<double> FirstValues(const json& answer) {
  std::vector<double> values;
  for (const json& sample : answer.at("samples")) values.push_back(sample.at("value").at(0));
  return values;
}

auto Near(const std::vector<double>& want) { return Pointwise(DoubleNear(1e-9), want); }

TEST(CommandLine, HelpHasAnExampleOfEveryCommand) {
  const std::string overview = Curvecast({"--help"}).out;
  for (const std::string name :
       {"put", "get", "list", "rm", "measure", "sample", "bake", "clock", "history", "diff",
        "rollback", "compact", "status", "watch", "export"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
    const auto help = Curvecast({name, "--help"});
    EXPECT_EQ(help.status, 0) << name;
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  curvecast " + name));
  }
  EXPECT_THAT(Curvecast({"--version"}).out, MatchesRegex("curvecast [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Cli, RefusalsNameTheirCauseAndChangeNothing) {
  const std::string level = PutLevel();
  const std::string bad = Write("bad.json", R"({"assets": [
    {"name": "good", "track": {"keys": [{"value": [1]}]}},
    {"name": "late", "track": {"keys": [{"time_ms": 5, "value": [1]}, {"value": [2]}]}}]})");
  const struct {
    Words words;
    int status;
    std::string says;
  } cases[] = {
      {{"frob"}, 2, "unknown command \"frob\""},
      {{"list", "--bogus"}, 2, "unknown flag \"--bogus\""},
      {{"list", "a", "b"}, 2, "\"b\""},
      {{"put"}, 2, "missing FILE"},
      {{"put", level, "--prefix", "--dry-run"}, 2, "--prefix: needs a value"},
      {{"sample", "level/ramp", "--time=1,,2"}, 2, "--time: must be a finite number"},
      {{"sample", "level/ramp", "--time=nan"}, 2, "got \"nan\""},
      {{"bake", "level/box", "--count=-1"}, 2, "--count: must be a whole number"},
      {{"bake", "level/box"}, 1, "--count"},
      {{"sample", "level/box", "--u=1", "--distance=1"}, 1, "exactly one of"},
      {{"sample", "level/box", "--u=1", "--columns=speed"}, 1, "must be one of value,"},
      {{"sample", "level/box", "nowhere", "--u=1"}, 1, "\"nowhere\""},
      {{"measure", "level/box", "--closed"}, 1, "only to a --file"},
      {{"measure", "--file", level}, 1, "level/box, level/ramp, level10/walk"},
      {{"put", bad}, 1, bad + ": line 3: asset \"late\": keys[1].time_ms"},
      {{"measure", "late", "--file", bad}, 1, bad + ": line 3: asset \"late\": keys[1].time_ms"},
      {{"put", level, level}, 1, "is already used at " + level + ": line 2"},
      {{"rm", "level/box", "nowhere"}, 1, "\"nowhere\""},
      {{"rm", "-r", ""}, 1, "whole catalog"},
      {{"rm", "-r", "lev"}, 1, "no assets under \"lev\""},
  };
  for (const auto& c : cases) {
    const auto done = Run(c.words);
    EXPECT_EQ(done.status, c.status) << c.says;
    EXPECT_THAT(done.err, HasSubstr(c.says));
    EXPECT_EQ(done.out, "") << c.says;
  }
  EXPECT_EQ(Ask({"list"}).at("revision"), 1);
}

TEST_F(Cli, PutsSeveralFilesAsOneRevision) {
  const Words put = {"put", Write("level.json", kLevel), Write("lane.csv", "0,0\n3,4\n"),
                     "--prefix=mine", "--lead=0"};
  Words dry_run = put;
  dry_run.emplace_back("--dry-run");
  const auto rehearsed = Run(dry_run);
  EXPECT_THAT(rehearsed.out, HasSubstr("added  mine/lane\n"));
  EXPECT_THAT(rehearsed.err, HasSubstr("note: "));
  EXPECT_EQ(Ask({"list", "mine"}), json::parse(R"({"revision": 0, "assets": []})"));

  const json published = Ask(put);
  EXPECT_EQ(published.at("revision"), 1);
  EXPECT_EQ(published.at("changes").size(), 4);
  EXPECT_EQ(Run(put).out, "Nothing changed. The catalog is at revision 1.\n");
  EXPECT_EQ(Run({"list", "mine/level"}).out,
            "name             kind    revision\n"
            "mine/level/box   spline  1\n"
            "mine/level/ramp  track   1\n");
}

TEST_F(Cli, GetPrintsWhatPutRestores) {
  PutLevel();
  const std::string saved = Run({"get", "-r", "level"}).out;
  EXPECT_EQ(Ask({"rm", "-r", "level/", "--lead=0"}).at("changes").size(), 2);
  EXPECT_EQ(Ask({"list"}).at("assets").size(), 2);  // level10/walk and the clock main.
  EXPECT_EQ(Run({"get", "level/box", "level/ramp", "--revision=1"}).out, saved);
  EXPECT_EQ(Ask({"put", Write("saved.json", saved), "--lead=0"}).at("revision"), 3);
  EXPECT_EQ(Run({"get", "-r", "level"}).out, saved);
}

TEST_F(Cli, NamesAndNumbersSurviveJson) {
  const std::vector<double> value = {0.1 + 0.2, -1.2345678901234567e-5, 1e100, 100000};
  for (const std::string name : {R"(say "é" \ {})", "[a,b]", "-5"}) {
    const json asset = {{"name", name}, {"track", {{"keys", {{{"value", value}}}}}}};
    Ask({"put", Write("odd.json", asset.dump()), "--lead=0"});
    const json answer = json::parse(Run({"sample", "--time=0", "--json", "--", name}).out);
    EXPECT_EQ(answer.at("name"), name);
    EXPECT_EQ(answer.at("samples").at(0).at("value").get<std::vector<double>>(), value);
  }
}

TEST_F(Cli, MeasuresStretchesAndSegments) {
  PutLevel();
  const json whole = Ask({"measure", "level/box", "--segments"});
  EXPECT_NEAR(whole.at("length"), 140, 1e-9);
  EXPECT_THAT(whole.at("segment_lengths").get<std::vector<double>>(), Near({30, 40, 30, 40}));
  EXPECT_NEAR(Ask({"measure", "level/box", "--by=u", "--from=3.5", "--to=1"}).at("length"), 50,
              1e-9);
  EXPECT_EQ(Ask({"measure", "level/ramp"}).at("duration_ms"), 1000);
  EXPECT_THAT(Run({"measure", "level/box"}).out,
              AllOf(ContainsRegex("\nlength +140\n"), HasSubstr("(0, 0) to (30, 40)\n")));
}

TEST_F(Cli, SamplesAndBakesAlongEachAxis) {
  const std::string level = PutLevel();
  const struct {
    Words words;
    std::vector<double> want;
  } cases[] = {
      {{"sample", "level/ramp", "--time", "-250,250"}, {0, 2.5}},
      {{"sample", "level/ramp", "--time=-250", "--wrap=loop"}, {7.5}},
      {{"sample", "level/ramp", "--time=-250", "--wrap=PING-PONG"}, {2.5}},
      {{"sample", "level/box", "--u=0.5,2.1"}, {15, 27}},
      {{"sample", "level/box", "--distance=7", "--distance=-50"}, {7, 10}},
      {{"sample", "level/box", "--fraction=0.1"}, {14}},
      {{"sample", "level/box", "--u-fraction=0.1"}, {12}},
      {{"sample", "level/box", "--file", level, "--u=0.5"}, {15}},
      {{"bake", "level/box", "--count=8"}, {0, 20, 30, 30, 20, 0, 0, 0}},
      {{"bake", "level/box", "--count=3", "--by=u", "--to=1"}, {0, 15, 30}},
      {{"bake", "level/ramp", "--count=3", "--from=1000", "--to=500"}, {10, 7.5, 5}},
      {{"bake", "--file", Write("lane.csv", "9,0,0\n9,6,8\n"), "--file-columns=_,x,y", "--count=3"},
       {0, 3, 6}},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(FirstValues(Ask(c.words)), Near(c.want)) << testing::PrintToString(c.words);
  }
}

TEST_F(Cli, PrintsZeroAndFalseAndAlignsDecimalPoints) {
  PutLevel();
  EXPECT_EQ(Ask({"sample", "level10/walk", "--time=0"}).at("samples"),
            json::parse(R"([{"time_ms": 0, "value": [0], "done": false}])"));
  EXPECT_EQ(Run({"sample", "level/box", "--distance=2.25,42", "--columns=position,distance"}).out,
            "value.x  value.y  distance\n"
            "   2.25        0      2.25\n"
            "  30          12     42\n");
}

TEST_F(Cli, BakesSeveralAssetsInManyPieces) {
  PutLevel();
  constexpr size_t kCount = 70'001;
  const auto baked = Run({"bake", "level/ramp", "level/box", "--count=70001", "--columns=value"});
  // Each asset has its name and a heading, and a blank line parts the two.
  EXPECT_EQ(std::count(baked.out.begin(), baked.out.end(), '\n'), 2 * (kCount + 2) + 1);

  const json both = Ask({"bake", "level/ramp", "level10/walk", "--count=2"}).at("assets");
  EXPECT_EQ(both.at(1).at("name"), "level10/walk");
  EXPECT_THAT(FirstValues(both.at(0)), Near({0, 10}));
  EXPECT_THAT(FirstValues(both.at(1)), Near({0, 3}));

  const std::vector<double> ramp = FirstValues(Ask({"bake", "level/ramp", "--count=70001"}));
  ASSERT_EQ(ramp.size(), kCount);
  for (size_t i = 0; i < kCount; ++i) ASSERT_NEAR(ramp[i], i / 7000.0, 1e-9) << i;
}

TEST_F(Cli, StopsABakeThatCannotBeWritten) {
  PutLevel();
  const auto endless = [&](const std::string& sink) {
    return RunProgram({"/bin/bash", "-o", "pipefail", "-c",
                       R"("$0" --server "$1" bake level/box --count 1e10 )" + sink,
                       ProgramPath("curvecast"), server_.address()});
  };
  const auto closed = endless("| head -n 1");
  EXPECT_EQ(closed.status, 0);
  EXPECT_EQ(closed.err, "");
  EXPECT_THAT(closed.out, HasSubstr("value.x"));

  const auto full = endless("> /dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write to standard output"));
}

TEST_F(Cli, TheServerFlagBeatsTheEnvironment) {
  ServerProcess gone;
  gone.Kill();
  const std::string program = ProgramPath("curvecast");
  const Words environment = {"CURVECAST_SERVER=" + gone.address()};
  const Finished failed = RunProgram({program, "list"}, environment);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("No server at " + gone.address()));
  EXPECT_EQ(RunProgram({program, "--server", server_.address(), "list"}, environment).status, 0);
}

}  // namespace
}  // namespace curvecast
