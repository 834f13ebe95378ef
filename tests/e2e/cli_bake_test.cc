// The files that `curvecast bake` writes.
#include <gmock/gmock.h>

#include <csignal>
#include <cstring>

#include "curvecast/tests/e2e/cli_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class CliBake : public Cli {
 protected:
  CliBake() { PutLevel(); }

  [[nodiscard]] std::string Out(const std::string& name) const { return out_.path() / name; }

  [[nodiscard]] Words Files() const {
    Words files;
    for (const auto& entry : fs::recursive_directory_iterator(out_.path())) {
      if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(out_.path()));
    }
    return files;
  }

  ScratchFolder out_;
};

TEST_F(CliBake, WritesEachFormat) {
  Ask({"bake", "level/box", "--nodes-between=0", "--columns=value", "-o", Out("a.CSV")});
  EXPECT_EQ(ReadWholeFile(Out("a.CSV")), "value.x,value.y,next\n0,0,1\n30,0,2\n30,40,3\n0,40,0\n");

  Ask({"bake", "level/ramp", "--fps=2", "-o", Out("a.json")});
  EXPECT_EQ(ReadWholeFile(Out("a.json")), Run({"bake", "level/ramp", "--count=3", "--json"}).out);

  const auto told =
      Ask({"bake", "-r", "level", "--count=2", "--columns=value", "-o", Out("a.f32")});
  EXPECT_EQ(told["assets"][0]["layout"], nlohmann::json({"value.x", "value.y"}));
  EXPECT_EQ(told["assets"][1]["offset"], 16);
  EXPECT_EQ(ReadWholeFile(Out("a.f32")),
            std::string(22, '\0') + "\x20\x41");  // Five zeros, and 10.

  const auto animated = Ask({"bake", "-r", "--tolerance=0.1", "-o", Out("a.glb")});
  EXPECT_EQ(animated["assets"].size(), 1U);
  EXPECT_THAT(ReadWholeFile(Out("a.glb")),
              testing::AllOf(testing::StartsWith("glTF"), HasSubstr("level/ramp")));
}

TEST_F(CliBake, ADashIsStandardOutput) {
  for (const char* output : {"-", "/dev/stdout"}) {
    EXPECT_EQ(
        Run({"bake", "level/ramp", "--count=2", "--columns=value", "--format=csv", "-o", output})
            .out,
        "value\n0\n10\n");
  }
}

TEST_F(CliBake, AGlbClipRunsToTheEndOfItsPass) {
  Ask({"put", Write("loops.json", R"({"assets": [
      {"name": "rail", "spline": {"kind": "LINEAR", "points": [{"position": [0, 0]}, {"position": [10, 0]}]}},
      {"name": "belt", "mover": {"spline": "rail", "duration_ms": 1250, "wrap": "LOOP"}},
      {"name": "saw", "track": {"wrap": "LOOP",
        "keys": [{"value": [0]}, {"time_ms": 1250, "value": [10]}]}}]})")});
  for (const char* name : {"belt", "saw"}) {
    for (const auto& [density, keys] :
         {std::pair{"--fps=2", 4}, {"--fps=4", 6}, {"--count=2", 2}}) {
      SCOPED_TRACE(std::string(name) + " " + density);
      const std::string glb = Run({"bake", name, density, "--format=glb"}).out;
      ASSERT_GT(glb.size(), 20U);
      uint32_t json_size = 0;
      std::memcpy(&json_size, &glb[12], sizeof json_size);
      const auto accessors = nlohmann::json::parse(glb.substr(20, json_size))["accessors"];
      EXPECT_EQ(accessors[0]["count"], keys);
      EXPECT_EQ(accessors[0]["max"][0], 1.25);
      EXPECT_EQ(accessors[1]["max"][0], 10);
    }
  }
}

TEST_F(CliBake, SharesOneCsvHeaderAndKeepsNamesAsText) {
  PutConstant("=cmd|\"a\",b", 7);
  EXPECT_EQ(Run({"bake", "=cmd|\"a\",b", "level10/walk", "--count=1", "--format=csv"}).out,
            "asset,time_ms,value,velocity,done\n"
            "\"'=cmd|\"\"a\"\",b\",0,7,0,\n"
            "\"level10/walk\",0,0,,0\n");
}

TEST_F(CliBake, KeepsEveryNameInsideTheFolderAndApart) {
  for (const char* name : {"x/..\\..\\up", "x/a", "x/a.csv/b", "x/a%2Ecsv/b", "x/...", "x/C:"}) {
    PutConstant(name, 1);
  }
  PutConstant("x/" + std::string(250, 'n'), 1);
  Ask({"bake", "-r", "x", "--count=1", "-o", Out("deep/")});
  EXPECT_THAT(Files(),
              UnorderedElementsAre("deep/x/%2E.%5C..%5Cup.csv", "deep/x/a.csv",
                                   "deep/x/a%2Ecsv/b.csv", "deep/x/a%252Ecsv/b.csv",
                                   "deep/x/%2E...csv", "deep/x/C%3A.csv", HasSubstr("nnn.csv")));

  const ScratchFolder elsewhere;
  fs::create_directory_symlink(elsewhere.path(), Out("level"));
  EXPECT_THAT(Run({"bake", "level/box", "--count=1", "-o", Out("")}).err,
              HasSubstr("symbolic link"));
  EXPECT_TRUE(fs::is_empty(elsewhere.path()));
}

TEST_F(CliBake, AFailureOrASignalLeavesTheOldFile) {
  const std::string file = out_.Write("a.f32", "old");
  PutConstant("vast", 1e300);
  EXPECT_THAT(Run({"bake", "level/box", "vast", "--count=9", "-o", file}).err,
              HasSubstr("no float holds"));
  EXPECT_THAT(Files(), ElementsAre("a.f32"));

  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell starts its background jobs with SIGINT ignored.
    const auto inherited = std::signal(signal, SIG_DFL);
    Process bake({ProgramPath("curvecast"), "--server", server_.address(), "bake", "level/box",
                  "--count=1e10", "-o", file});
    std::signal(signal, inherited);
    ASSERT_TRUE(Eventually([&] { return Files().size() == 2; }));
    bake.Signal(signal);
    const Finished done = bake.Wait();
    EXPECT_EQ(done.status, -signal);
    EXPECT_EQ(done.err, "");
    EXPECT_THAT(Files(), ElementsAre("a.f32"));
  }
  EXPECT_EQ(ReadWholeFile(file), "old");
}

TEST_F(CliBake, APackGivesTheServersAnswer) {
  Ask({"export", "-o", Out("level.pack")});
  const Finished served = Run({"bake", "-r", "--tolerance=0.1", "--json"});
  server_.Kill();
  const Finished packed = RunProgram({ProgramPath("curvecast"), "bake", "-r", "--tolerance=0.1",
                                      "--json", "--pack", Out("level.pack")});
  EXPECT_THAT(packed.out, HasSubstr("level10/walk")) << packed.err;
  EXPECT_EQ(packed.out, served.out);
}

TEST_F(CliBake, ExplainsARefusal) {
  const std::pair<Words, const char*> cases[] = {
      {{"bake", "level/box", "--count=2", "--fps=2"}, "exactly one of"},
      {{"bake", "level/box", "--count=2", "-o", Out("a.txt")}, "must end in .csv"},
      {{"bake", "level/box", "--count=2", "-o", Out("a.glb")}, "put a mover on this spline"},
      {{"bake", "level/box", "--count=2", "-o", Out("no/a.csv")}, "cannot be written"},
      {{"bake", "-r", "level10", "--nodes-between=2"}, "no assets of a kind that fits"},
  };
  for (const auto& [words, want] : cases) EXPECT_THAT(Run(words).err, HasSubstr(want));
  EXPECT_THAT(Files(), testing::IsEmpty());
}

}  // namespace
}  // namespace curvecast
