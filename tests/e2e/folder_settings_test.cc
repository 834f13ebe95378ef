#include "curvecast/tests/e2e/release_fixture.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class FolderSettings : public Release {
 protected:
  void WriteFolder(const std::string& folder) {
    Write(folder + "/lane.csv", "0,0\n3,4\n");
    Write(folder + "/rings/box.csv", "9,0,0\n9,3,0\n9,3,4\n");
    Write(folder + "/curvecast.settings.json", R"({
      // The artists work in decimetres.
      "prefix": "game", "scale": 10,
      "files": [{"match": "rings/*.csv", "columns": ["_", "x", "y"], "scale": null}],
    })");
  }

  double LiveLength(const std::string& name) { return Ask({"measure", name}).at("length"); }
  double LastX(const std::string& name) { return Value({name, "--fraction=1"}); }
};

TEST_F(FolderSettings, EveryCommandAndEveryCheckoutAgree) {
  WriteFolder("ada");
  WriteFolder("bob");
  Ask({"push", At("ada")});
  EXPECT_NEAR(LiveLength("game/lane"), 50, 1e-9);
  EXPECT_NEAR(LastX("game/rings/box"), 3, 1e-9);
  for (const std::string command : {"push", "pull", "apply", "diff"}) {
    EXPECT_TRUE(Ask({command, At("bob")}).at("changes").empty()) << command;
  }
  AskOffline({"build", At("bob"), "-o", At("game.pack")});
  EXPECT_EQ(Run({"diff", At("game.pack"), "--exit-code"}).status, 0);
}

TEST_F(FolderSettings, AFlagOutranksThemWithANote) {
  WriteFolder("ada");
  EXPECT_THAT(Run({"push", At("ada"), "--scale=2", "--prefix=mine"}).err,
              HasSubstr("--scale outranks"));
  EXPECT_NEAR(LiveLength("mine/lane"), 10, 1e-9);
  ExpectRefusal(Run({"push", At("ada")}), "choose with --prefix");
  EXPECT_EQ(LiveNames(), "main mine/lane mine/rings/box");
}

TEST_F(FolderSettings, AWatchFollowsAnEditOfThem) {
  WriteFolder("ada");
  std::filesystem::remove_all(At("ada/rings"));
  Process watch(
      {ProgramPath("curvecast"), "push", At("ada"), "--watch", "--server", server_.address()},
      {"XDG_STATE_HOME=" + At("state")});
  watch.AwaitErr(R"(no file matches "rings/*.csv")");
  watch.AwaitErr("Watching");
  Write("ada/curvecast.settings.json", R"({"prefix": "game", "scale": })");
  watch.AwaitErr("curvecast.settings.json: line 1");
  EXPECT_NEAR(LiveLength("game/lane"), 50, 1e-9);
  Write("ada/curvecast.settings.json", R"({"prefix": "game", "scale": 3})");
  watch.AwaitOut("Revision 2");
  EXPECT_NEAR(LiveLength("game/lane"), 15, 1e-9);
  Write("ada/curvecast.settings.json", R"({"prefix": "other", "scale": 4})");
  watch.AwaitErr(R"(the prefix is now "other")");
  EXPECT_NEAR(LiveLength("game/lane"), 15, 1e-9);
}

TEST_F(FolderSettings, AFaultStopsEverythingAndNamesItsLine) {
  WriteFolder("ada");
  const std::pair<const char*, const char*> cases[] = {
      {"{\n\"scael\": 2}", R"(line 2: unknown setting "scael")"},
      {R"({"scale": -1})", "line 1: scale: must be positive"},
      {R"({"scale": 1, "scale": 2})", "is given twice"},
      {R"({"closed": "yes"})", "closed: must be true or false"},
      {R"({"time_unit": "weeks"})", "must be s, ms"},
      {R"({"prefix": "a//b"})", "line 1: prefix"},
      {R"({"files": [{"scale": 2}]})", "say which files"},
      {R"({"files": {}})", "must be a list"},
      {"[]", "expected an object"},
      {"", "line 1: expected"},
  };
  for (const auto& [text, cause] : cases) {
    Write("ada/curvecast.settings.json", text);
    for (const char* command : {"push", "build"}) ExpectRefusal(Run({command, At("ada")}), cause);
  }
  EXPECT_EQ(LiveNames(), "main");
}

}  // namespace
}  // namespace curvecast
