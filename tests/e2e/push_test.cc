#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;
// Each live asset's one number: a track's first value, or a spline's first x.
using Values = std::map<std::string, double>;

std::string TrackJson(const std::string& name, int value, const std::string& more = "") {
  return fmt::format(R"({{"name": "{}", {}"track": {{"keys": [{{"value": [{}]}}]}}}})", name, more,
                     value);
}

std::string FileOf(const Words& assets) {
  std::string text = "{\"assets\": [";
  for (const std::string& asset : assets) text += (text.ends_with('[') ? "\n" : ",\n") + asset;
  return text + "]}";
}

std::string Lane(int x) { return fmt::format("x,y\n{},0\n20,5\n30,40\n", x); }

// The copy that a pull says it has kept.
std::string KeptCopy(const std::string& told) {
  const size_t start = told.find("kept as ") + 8;
  return ReadWholeFile(told.substr(start, told.find('\n', start) - start));
}

class Folder : public testing::Test {
 protected:
  [[nodiscard]] fs::path Path(const std::string& file) const { return root_ / file; }
  void Write(const std::string& file, std::string_view text) { scratch_.Write(Path(file), text); }
  std::string Read(const std::string& file) { return ReadWholeFile(Path(file)); }

  Finished Run(const std::string& command, Words flags = {}) {
    flags.insert(flags.begin(), {command, root_});
    return server_.Run(flags);
  }

  // The output of a command that has to succeed.
  std::string Do(const std::string& command, const Words& flags = {}) {
    const Finished done = Run(command, flags);
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  }

  Process& Watch(Words flags = {}) {
    flags.insert(flags.begin(), {ProgramPath("curvecast"), "push", root_, "--watch", "--server",
                                 server_.address()});
    watch_.emplace(flags).AwaitErr("Watching");
    watch_->AwaitOut("evision");
    return *watch_;
  }

  // Publishes as someone else would.
  void EditLive(const Words& assets) {
    ASSERT_EQ(server_.Run({"put", scratch_.Write("live.json", FileOf(assets))}).status, 0);
  }

  v1::GetResponse LiveAssets() {
    const Client client({.address = server_.address()});
    const v1::ListResponse listed = client.List({}).value();
    v1::GetRequest request;
    for (const v1::AssetSummary& asset : listed.assets()) {
      if (asset.name() != "main") request.add_names(asset.name());
    }
    return client.Get(request).value();
  }

  uint64_t Revision() { return LiveAssets().stamp().revision(); }

  Values Live() {
    Values values;
    const v1::GetResponse live = LiveAssets();
    for (const v1::StoredAsset& stored : live.assets()) {
      const v1::Asset& asset = stored.spec();
      values[asset.name()] = asset.has_track()    ? asset.track().keys(0).value(0)
                             : asset.has_spline() ? asset.spline().points(0).position(0)
                                                  : 0;
    }
    return values;
  }

  ScratchFolder scratch_;
  const fs::path root_ = scratch_.path() / "levels";
  ServerProcess server_;
  std::optional<Process> watch_;
};

TEST_F(Folder, PushNamesAssetsAndPassesOverOtherFiles) {
  Write("deep/doors.json", FileOf({TrackJson("door", 1)}));
  Write("deep/nameless.json", R"({"track": {"keys": [{"value": [4]}]}})");
  Write("a/lane.csv", Lane(2));
  Write("b/lane.closed.csv", Lane(3));
  for (const char* copy : {"doors.json~", ".doors.json", "#doors.json#", "doors.json.orig",
                           "doors.json.Xy12ab", ".git/doors.json", "drafts/doors.json"}) {
    Write(copy, FileOf({TrackJson("door", 9)}));
  }
  Write(".curvecastignore", "# Not ready.\r\ndrafts/\r\n");
  Write("README.md", "Sizes\n\n1, 2\n3, 4\n5, 6\n");
  Write("package.json", R"({"name": "game"})");
  Write("manifest.json", R"({"assets": ["a.png"], "audio": {"track": {}}})");
  Write("strings.csv", "key,text\nhello,Hallo\n");
  Write("icon.png", std::string("\x89PNG\r\n\0\0\0\1", 10));
  fs::create_directory_symlink(root_, Path("a/loop"));

  Do("push", {"--prefix=draft", "--dry-run"});
  EXPECT_FALSE(fs::exists(Path(".curvecast")));
  Do("push", {"--prefix=draft"});
  EXPECT_EQ(Live(), (Values{{"draft/door", 1},
                            {"draft/a/lane", 2},
                            {"draft/b/lane", 3},
                            {"draft/deep/nameless", 4}}));
  EXPECT_FALSE(LiveAssets().assets(0).spec().spline().closed());
  EXPECT_TRUE(LiveAssets().assets(1).spec().spline().closed());
  Do("push", {"--prefix=draft"});
  EXPECT_EQ(Revision(), 1);
}

TEST_F(Folder, BrokenFilesStayLiveAndHoldUpNoOther) {
  for (const std::string name : {"cut", "refused", "emptied", "good"}) {
    Write(name + ".json", FileOf({TrackJson(name, 1), TrackJson(name + "2", 1)}));
  }
  Do("push");
  Write("cut.json", "{\"assets\": [\n\n{\"name\": ");
  Write("refused.json", FileOf({TrackJson("half", 2), R"({"name": "refused", "track": {}})"}));
  Write("emptied.json", "");
  Write("good.json", FileOf({TrackJson("good", 2)}));

  const Finished done = Run("push", {"--prune"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, AllOf(HasSubstr("cut.json: line 3"), HasSubstr("refused.json: line 3"),
                              HasSubstr("emptied.json: line 1")));
  EXPECT_EQ(Live(), (Values{{"cut", 1},
                            {"cut2", 1},
                            {"refused", 1},
                            {"refused2", 1},
                            {"emptied", 1},
                            {"emptied2", 1},
                            {"good", 2}}));
  EXPECT_EQ(Revision(), 2);
}

TEST_F(Folder, AnAssetMovedIntoABrokenFileIsNotPruned) {
  Write("a.json", TrackJson("door", 1));
  Do("push");
  fs::remove(Path("a.json"));
  Write("b.json", FileOf({TrackJson("door", 2)}) + "}");
  EXPECT_EQ(Run("push", {"--prune"}).status, 1);
  Write("b.json", FileOf({TrackJson("door", 2), R"({"name": "refused", "track": {}})"}));
  EXPECT_EQ(Run("push", {"--prune"}).status, 1);
  EXPECT_EQ(Live(), (Values{{"door", 1}}));
}

TEST_F(Folder, ACopyOfAFileIsReportedAndTheOriginalKeepsItsNames) {
  Write("door.json", TrackJson("door", 1));
  Do("push");
  Write("door copy.json", TrackJson("door", 9));
  Write("door.json", TrackJson("door", 2));
  EXPECT_THAT(Run("push").err, AllOf(HasSubstr("door copy.json: line 1"), HasSubstr("already used"),
                                     HasSubstr("door.json: line 1")));
  EXPECT_EQ(Live(), (Values{{"door", 2}}));
}

TEST_F(Folder, PruneDeletesOnlyWhatTheFolderHadAndNoClock) {
  Write("a.json",
        FileOf({TrackJson("gone", 1), TrackJson("edited", 1), R"({"name": "c", "clock": {}})"}));
  Do("push");
  EditLive({TrackJson("theirs", 5), TrackJson("edited", 5)});
  fs::remove(Path("a.json"));
  Do("push");
  EXPECT_TRUE(Live().contains("gone"));
  EXPECT_THAT(Run("push", {"--prune"}).err, HasSubstr("\"edited\": conflict"));
  EXPECT_EQ(Live(), (Values{{"theirs", 5}, {"edited", 5}, {"c", 0}}));
}

TEST_F(Folder, ALiveEditIsOverwrittenOnlyByForce) {
  Write("a.json", FileOf({TrackJson("door", 1), TrackJson("lift", 1), TrackJson("gate", 1)}));
  Do("push");
  EditLive({TrackJson("door", 5), TrackJson("new", 5)});
  server_.Run({"rm", "gate"});
  Do("push");
  EXPECT_EQ(Live(), (Values{{"door", 5}, {"lift", 1}, {"new", 5}}));

  Write("a.json", FileOf({TrackJson("door", 2), TrackJson("lift", 2), TrackJson("gate", 2),
                          TrackJson("new", 2)}));
  const Finished done = Run("push");
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, AllOf(HasSubstr("line 2: asset \"door\": conflict"),
                              HasSubstr("\"gate\": conflict"), HasSubstr("\"new\": conflict")));
  EXPECT_EQ(Live(), (Values{{"door", 5}, {"lift", 2}, {"new", 5}}));
  Do("push", {"--force"});
  EXPECT_EQ(Live(), (Values{{"door", 2}, {"lift", 2}, {"gate", 2}, {"new", 2}}));
}

TEST_F(Folder, AnEmptyStoreAtTheSameAddressIsFilledAgain) {
  Write("a.json", TrackJson("door", 1));
  Do("push");
  server_.Kill();
  fs::remove_all(server_.store());
  server_.Restart();
  EditLive({TrackJson("other", 5)});
  Do("push");
  EXPECT_EQ(Live(), (Values{{"door", 1}, {"other", 5}}));
}

TEST_F(Folder, WatchFollowsTheWaysThatEditorsSave) {
  Write("a.json", TrackJson("a", 1));
  Write("b.json", TrackJson("b", 1));
  Process& watch = Watch({"--prune"});

  Write("a.json.tmp", TrackJson("a", 2));
  fs::rename(Path("a.json.tmp"), Path("a.json"));
  watch.AwaitOut("Revision 2");
  fs::rename(Path("b.json"), Path("b.json~"));
  Write("b.json", TrackJson("b", 2));
  watch.AwaitOut("Revision 3");
  EXPECT_EQ(Live(), (Values{{"a", 2}, {"b", 2}}));

  Write("a.json", "");
  watch.AwaitErr("a.json: line 1");
  EXPECT_EQ(Revision(), 3);
  {
    // While one file is still open, the others of the same save wait for it.
    std::ofstream slow(Path("a.json"));
    slow << ' ' << std::flush;
    Write("b.json", TrackJson("b", 3));
    Write("new/deep/lane.csv", Lane(3));
    slow << TrackJson("a", 3);
  }
  watch.AwaitOut("Revision 4");
  EXPECT_EQ(Live(), (Values{{"a", 3}, {"b", 3}, {"new/deep/lane", 3}}));

  fs::rename(Path("new"), Path("renamed"));
  watch.AwaitOut("Revision 5");
  EXPECT_EQ(Live(), (Values{{"a", 3}, {"b", 3}, {"renamed/deep/lane", 3}}));

  fs::rename(root_, scratch_.path() / "away");
  watch.AwaitErr("cannot be read as a folder");
  watch.Signal(SIGINT);
  EXPECT_EQ(watch.Wait().status, 0);
  EXPECT_EQ(Revision(), 5);
}

TEST_F(Folder, WatchOutlastsTheServerAndSharesTheFolderWithPull) {
  Write("a.json", TrackJson("a", 1));
  Process& watch = Watch();
  server_.Kill();
  Write("a.json", TrackJson("a", 2));
  watch.AwaitErr("Still watching");
  server_.Restart();
  watch.AwaitOut("Revision 2");
  EXPECT_EQ(Live(), (Values{{"a", 2}}));

  EditLive({TrackJson("a", 5)});
  watch.AwaitErr("was changed live at revision 3");
  Write("a.json", TrackJson("a", 3));
  watch.AwaitErr("conflict");
  Do("pull", {"--force"});
  watch.AwaitErr("No errors are left");
  Write("a.json", TrackJson("a", 6));
  watch.AwaitOut("Revision 4");
  EXPECT_EQ(Live(), (Values{{"a", 6}}));
}

TEST_F(Folder, WatchPrunesNothingForAFolderThatWasReplacedOrEmptied) {
  Write("a.json", TrackJson("a", 1));
  Write("b.json", TrackJson("b", 1));
  Process& watch = Watch({"--prune"});
  const fs::path away = scratch_.path() / "away";
  fs::rename(root_, away);
  fs::create_directory(root_);
  watch.AwaitErr("was replaced by another folder");
  EXPECT_TRUE(fs::is_empty(root_));
  Write("c.json", TrackJson("c", 1));
  watch.AwaitOut("Revision 2");
  EXPECT_EQ(Live(), (Values{{"a", 1}, {"b", 1}, {"c", 1}}));

  fs::rename(root_, scratch_.path() / "stand-in");
  fs::rename(away, root_);
  EXPECT_THAT(Do("pull", {"--dry-run"}), Not(HasSubstr("deleted")));
  fs::remove(Path("b.json"));
  watch.AwaitOut("Revision 3");
  fs::remove(Path("a.json"));
  watch.AwaitErr("holds no assets");
  EXPECT_EQ(Live(), (Values{{"a", 1}, {"c", 1}}));
}

TEST_F(Folder, PullKeepsACopyOfWhatItDeletes) {
  const std::string both = FileOf({TrackJson("door", 1), TrackJson("lift", 1)});
  Write("a.json", both);
  Do("push");
  server_.Run({"rm", "door"});
  EXPECT_EQ(KeptCopy(Run("pull").err), both);
  const std::string rest = Read("a.json");
  server_.Run({"rm", "lift"});
  EXPECT_EQ(KeptCopy(Run("pull").err), rest);
  EXPECT_FALSE(fs::exists(Path("a.json")));
}

TEST_F(Folder, ANewerLedgerIsRefusedAndLeftAsItIs) {
  Write("a.json", TrackJson("a", 1));
  Do("push");
  std::string ledger;
  for (const auto& entry : fs::directory_iterator(Path(".curvecast"))) {
    if (entry.path().filename().string().starts_with("agreed-")) ledger = entry.path();
  }
  const std::string newer = "# curvecast ledger 12: laid out in another way.\n";
  Write(ledger, newer);
  Write("a.json", TrackJson("a", 2));
  for (const char* command : {"push", "pull"}) {
    const Finished done = Run(command, {"--force"});
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.err, HasSubstr("a newer curvecast wrote this ledger, in format 12"));
  }
  EXPECT_EQ(Read(ledger), newer);
  EXPECT_EQ(Read("a.json"), TrackJson("a", 2));
  EXPECT_EQ(Live(), (Values{{"a", 1}}));
}

TEST_F(Folder, WatchHoldsBackFilesThatAreBeingWrittenAndPushesTheRest) {
  Write("a.json", TrackJson("a", 1));
  Write("lane.csv", Lane(1));
  Process& watch = Watch({"--prune"});
  std::ofstream slow(Path("lane.csv"));
  slow << "x,y\n2,0\n20,5\n" << std::flush;
  const std::jthread telemetry([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::ofstream(Path("telemetry.txt"), std::ios::app) << "tick\n";
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  });
  Write("a.json", TrackJson("a", 2));
  watch.AwaitErr("lane.csv: is still being written");
  watch.AwaitOut("Revision 2");
  EXPECT_EQ(Live(), (Values{{"a", 2}, {"lane", 1}}));

  slow << "30,40\n";
  slow.close();
  watch.AwaitOut("Revision 3");
  EXPECT_EQ(LiveAssets().assets(1).spec().spline().points_size(), 3);
  watch.Signal(SIGINT);
  EXPECT_THAT(watch.Wait().err, Not(HasSubstr("telemetry")));
}

TEST_F(Folder, PushKeepsToTheLastPrefixHoweverTheAddressIsSpelt) {
  Write("a.json", TrackJson("a", 1));
  Do("push", {"--prefix=w"});
  Write("a.json", TrackJson("a", 2));
  EXPECT_THAT(Run("push").err, HasSubstr("using the prefix \"w\""));
  EXPECT_EQ(Live(), (Values{{"w/a", 2}}));

  Write("a.json", TrackJson("a", 3));
  const std::string port = server_.address().substr(server_.address().rfind(':'));
  const Finished done =
      RunProgram({ProgramPath("curvecast"), "push", root_, "--server", "LocalHost" + port});
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(Live(), (Values{{"w/a", 3}}));

  EXPECT_THAT(Run("push", {"--prefix=/"}).err, HasSubstr("using the whole catalog"));
  Write("a.json", TrackJson("a", 4));
  Do("push");
  EXPECT_EQ(Live(), (Values{{"a", 4}, {"w/a", 3}}));
}

TEST_F(Folder, ABareDiffShowsTheLastPushAfterAClockOperation) {
  EditLive({TrackJson("a", 1)});
  Write("b.json", TrackJson("b", 1));
  Do("push");
  ASSERT_EQ(server_.Run({"clock", "--pause"}).status, 0);
  ASSERT_EQ(Revision(), 3);
  EXPECT_EQ(server_.Run({"diff", "--names"}).out, "added    b\n");
}

TEST_F(Folder, PullWritesLiveEditsAndKeepsLocalOnes) {
  const std::string untouched = "// Mine.\n" + TrackJson("still", 1);
  Write("still.json", untouched);
  Write("sub/a.json", FileOf({TrackJson("door", 1), TrackJson("lift", 1), TrackJson("gate", 1)}));
  Write("last.json", TrackJson("last", 1));
  Do("push", {"--prefix=p"});
  EditLive({TrackJson("p/door", 5), TrackJson("p/fx/new", 5, R"("source": "x.blend", )"),
            TrackJson("q", 5)});
  server_.Run({"rm", "p/gate", "p/last"});
  Write("sub/a.json", FileOf({TrackJson("door", 1), TrackJson("lift", 2), TrackJson("gate", 1)}));

  Do("pull");
  EXPECT_EQ(Read("still.json"), untouched);
  EXPECT_THAT(Read("sub/a.json"), AllOf(HasSubstr("[5]"), HasSubstr("[2]"), Not(HasSubstr("gate")),
                                        Not(HasSubstr("source")), Not(HasSubstr("p/"))));
  EXPECT_THAT(Read("fx/new.json"), HasSubstr(R"("name": "fx/new")"));
  EXPECT_FALSE(fs::exists(Path("last.json")) || fs::exists(Path("q.json")));
  EXPECT_THAT(Do("pull"), HasSubstr("No file changed"));
  EXPECT_THAT(Do("push", {"--prefix=p", "--prune", "--json"}),
              HasSubstr(R"("changes": [{"name": "p/lift", "kind": "changed"}])"));
}

TEST_F(Folder, PullLosesNothingInAConflictOrATable) {
  Write("a.json", TrackJson("door", 1));
  Write("lane.csv", Lane(1));
  Do("push");
  EditLive({TrackJson("door", 5), TrackJson("lane", 5)});
  Write("a.json", TrackJson("door", 2));
  EXPECT_THAT(Run("pull").err, AllOf(HasSubstr("conflict"), HasSubstr("only asset JSON")));
  EXPECT_EQ(Read("a.json"), TrackJson("door", 2));

  EXPECT_EQ(KeptCopy(Run("pull", {"--force"}).err), TrackJson("door", 2));
  EXPECT_THAT(Read("a.json"), HasSubstr("[5]"));
  EXPECT_EQ(Read("lane.csv"), Lane(1));

  fs::remove(Path("lane.csv"));
  Do("pull");
  EXPECT_THAT(Read("lane.json"), HasSubstr("[5]"));
  EXPECT_THAT(Do("push", {"--prune"}), HasSubstr("Nothing changed"));
}

TEST_F(Folder, PullStaysInsideTheFolderAndReplacesNoOtherFile) {
  const fs::path outside = scratch_.Write("outside/linked.json", TrackJson("linked", 1));
  Write("package.json", R"({"name": "game"})");
  fs::create_directory_symlink(outside.parent_path(), Path("link"));
  Do("push");
  EditLive({TrackJson("linked", 5)});
  EXPECT_THAT(Run("pull").err, HasSubstr("leads out of the folder"));
  Do("push", {"--force"});

  EditLive({TrackJson("up", 5, R"("source": "../outside/up.json", )"), TrackJson("link/x", 5),
            TrackJson("root", 5, fmt::format(R"("source": "{}", )", outside.string())),
            TrackJson(".git/config", 5), TrackJson("package", 5),
            TrackJson(std::string(255, 'n'), 5)});
  Do("pull");
  EXPECT_EQ(std::distance(fs::directory_iterator(outside.parent_path()), {}), 1);
  EXPECT_EQ(ReadWholeFile(outside), TrackJson("linked", 1));
  EXPECT_EQ(Read("package.json"), R"({"name": "game"})");
  for (const char* file :
       {"up.json", "root.json", "link_x.json", "_git/config.json", "package-2.json"}) {
    EXPECT_THAT(Read(file), HasSubstr("[5]")) << file;
  }
  EXPECT_THAT(Do("push", {"--prune"}), HasSubstr("Nothing changed"));
}

}  // namespace
}  // namespace curvecast
