#include <fmt/format.h>

#include <future>

#include "curvecast/tests/e2e/release_fixture.h"
#include "curvecast/tests/support/delaying_proxy.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The folder keeps a, changes b, lacks c and adds d.
class Apply : public Release {
 protected:
  void SetUp() override {
    for (const char* name : {"game/a", "game/b", "game/c", "game2/x"}) PutConstant(name, 1);
    WriteConstant("levels/a.json", "game/a", 1);
    WriteConstant("levels/b.json", "game/b", 2);
    WriteConstant("levels/d.json", "game/d", 1);
  }

  const std::string levels_ = At("levels");
  const std::string before_ = "game/a game/b game/c game2/x main";
  const json changes_ = json::parse(R"([{"name": "game/b", "kind": "changed"},
      {"name": "game/c", "kind": "deleted"}, {"name": "game/d", "kind": "added"}])");
};

TEST_F(Apply, MakesAPrefixWhatAFolderHoldsInOneRevision) {
  EXPECT_EQ(Ask({"apply", levels_, "game", "--dry-run"}).at("changes"), changes_);
  EXPECT_EQ(LiveNames(), before_);
  const json applied = Ask({"apply", levels_, "game"});
  EXPECT_EQ(applied.at("changes"), changes_);
  EXPECT_EQ(applied.at("revision"), 5);
  EXPECT_EQ(LiveNames(), "game/a game/b game/d game2/x main");
  EXPECT_EQ(Value({"game/b"}), 2);
  EXPECT_EQ(Ask({"apply", levels_, "game"}).at("revision"), 5);
}

TEST_F(Apply, TakesAPackAndLeavesClocksAndOtherPrefixesAlone) {
  Write("levels/tide.json", R"({"name": "game/tide", "clock": {}})");
  WriteConstant("levels/x.json", "game2/x", 7);
  AskOffline({"build", levels_, "-o", At("game.pack")});
  Ask({"clock", "game/tide", "game/match", "--create", "--pause", "--seek=1234"});
  const Finished done = Run({"apply", At("game.pack"), "game", "--json"});
  EXPECT_EQ(json::parse(done.out).at("changes"), changes_);
  EXPECT_THAT(done.err, HasSubstr("leaving out 1 asset outside"));
  EXPECT_EQ(Value({"game2/x"}), 1);
  for (const char* clock : {"game/tide", "game/match"}) {
    EXPECT_EQ(Ask({"clock", clock}).at("clocks").at(0).at("time_ms"), 1234);
  }
  Ask({"apply", At("game.pack"), "--prefix=staging"});
  EXPECT_EQ(Value({"staging/game2/x"}), 7);
}

TEST_F(Apply, ASlipChangesNothing) {
  std::filesystem::create_directory(At("empty"));
  WriteConstant("wrong/a.json", "a", 1);
  WriteConstant("broken/a.json", "game/a", 1);
  WriteConstant("broken/b.json", "game/b", 1);
  Write("broken/c.json", R"({"name": "game/c", "track": {)");
  const std::pair<Words, const char*> cases[] = {
      {{"apply", levels_}, "give the PREFIX"},
      {{"apply", levels_, ""}, "give the PREFIX"},
      {{"apply", levels_, "/"}, "give the PREFIX"},
      {{"apply", levels_, "--prefix", ""}, "--prefix: must not be empty"},
      {{"apply", levels_, "game", "--all"}, "--all: cannot go with"},
      {{"apply", "", "game"}, "must not be empty"},
      {{"apply", At("missing"), "game"}, "missing"},
      {{"apply", At("empty"), "game", "--max-deletes=9"}, "holds no assets"},
      {{"apply", At("empty"), "--all"}, "holds no assets"},
      {{"apply", At("wrong"), "game"}, "holds no assets under \"game\""},
      {{"apply", At("wrong"), "--prefix=game"}, "would delete 2 of 3"},
      {{"apply", At("wrong"), "--all", "--dry-run"}, "would delete 4 of 4"},
      {{"apply", levels_, "game", "--max-deletes=0"}, "would delete 1 of 3"},
      {{"apply", At("broken"), "game"}, "c.json: line 1"},
      {{"apply", levels_, "game", "--unchanged-since=2"}, "\"game/c\" was added after revision 2"},
  };
  for (const auto& [words, cause] : cases) ExpectRefusal(Run(words), cause);
  EXPECT_EQ(Ask({"list"}).at("revision"), 4);

  Ask({"apply", levels_, "game", "--unchanged-since=3"});
  Ask({"apply", At("wrong"), "--all", "--max-deletes=4"});
  EXPECT_EQ(LiveNames(), "a main");
}

TEST_F(Apply, NeverReplacesAnEditThatLandsWhileItRuns) {
  // Each call takes 400 ms, and a rival keeps editing, so an edit lands after the look.
  const DelayingProxy slow(server_.address(), 200);
  auto applying = std::async(std::launch::async, [&] {
    return Run({"apply", levels_, "game", "--server", slow.address()});
  });
  int value = 10;
  while (applying.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    PutConstant("game/c", ++value);
  }
  ExpectRefusal(applying.get(), "someone published meanwhile");
  EXPECT_EQ(LiveNames(), before_);
  EXPECT_EQ(Value({"game/c"}), value);
}

TEST_F(Apply, DiffShowsWhatItWouldDo) {
  EXPECT_EQ(Ask({"diff", "game", "--to", levels_, "--names"}).at("changes"), changes_);
  const Finished shown = Run({"diff", "game", "--to", levels_, "--exit-code"});
  EXPECT_EQ(shown.status, 3);
  EXPECT_EQ(shown.err, "");
  EXPECT_THAT(shown.out, HasSubstr("--- game/b\trevision 4\n+++ game/b\t" + levels_));
  EXPECT_THAT(shown.out, HasSubstr("+      {\"time_ms\": 0, \"value\": [2]}\n"));
  EXPECT_THAT(shown.out, HasSubstr("@@ -1,9 +0,0 @@\n-{\n"));
  EXPECT_EQ(Run({"diff", "game", "--from", levels_, "--to=2", "--names"}).out,
            "changed  game/b\ndeleted  game/d\n");
  EXPECT_THAT(Run({"diff", levels_, "--names"}).out, HasSubstr("deleted  game2/x"));
  ExpectRefusal(Run({"diff", "gaem", "--to", levels_, "--exit-code"}), "neither side has assets");
  ExpectRefusal(Run({"diff", "--to", At("missing"), "--exit-code"}), "missing");

  Ask({"export", "game", "-o", At("live.pack")});
  EXPECT_EQ(AskOffline({"diff", At("live.pack"), levels_, "--names"}).at("changes"), changes_);
  Ask({"apply", levels_, "game"});
  EXPECT_EQ(Run({"diff", "game", "--to", levels_, "--exit-code"}).status, 0);
  EXPECT_EQ(Run({"diff", "game", "--exit-code"}).status, 3);
}

TEST_F(Apply, AFileThatNoLongerGivesAssetsDeletesNothing) {
  Write("levels/game/lane.csv", "x,y\n0,0\n3,4\n");
  Ask({"apply", levels_, "game"});
  Write("levels/game/lane.csv", "name,town\nada,york\n");
  ExpectRefusal(Run({"apply", levels_, "game"}), R"("game/lane" came from that file)");
  EXPECT_THAT(LiveNames(), HasSubstr("game/lane"));
}

TEST_F(Apply, TellsOfAReferenceThatThePrefixLeavesBehind) {
  Write("levels/lane.csv", "x,y\n0,0\n3,4\n");
  Write("levels/van.json", R"({"name": "van", "mover": {"spline": "lane", "speed": 1}})");
  EXPECT_THAT(Run({"apply", levels_, "--prefix=staging"}).err,
              HasSubstr(R"(refers to "lane", and not to the folder's "staging/lane")"));
}

TEST_F(Apply, NamesTheOverlayThatHoldsAName) {
  Ask({"put", WriteConstant("d.json", "d", 1), "--overlay=game"});
  ExpectRefusal(Run({"apply", levels_, "game"}), R"(is in the overlay "game")");
  // The last change is the last that the shared level had.
  EXPECT_EQ(Run({"diff", "--names"}).out, "added    game2/x\n");
}

TEST_F(Apply, DiffDoesNotPassAPackThatIsMissing) {
  for (const char* path : {"relase.pack", "out/game.pack", "./nowhere"})
    ExpectRefusal(Run({"diff", path, "--exit-code"}), path);
}

}  // namespace
}  // namespace curvecast
