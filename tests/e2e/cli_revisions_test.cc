// The commands about clocks, revisions, replicas and packs.
#include <gmock/gmock.h>

#include <csignal>
#include <set>
#include <sstream>

#include "curvecast/client/replica.h"
#include "curvecast/core/version.h"
#include "curvecast/tests/e2e/cli_fixture.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Two tracks by one clock, named in full and relatively, and one that names "main".
constexpr std::string_view kArena = R"({"assets": [
  {"name": "arena/time", "clock": {}},
  {"name": "arena/lift", "track": {"clock": "arena/time", "wrap": "LOOP", "keys": [
    {"time_ms": 0, "value": [0], "interp": "EASED", "ease": "SINE_IN"},
    {"time_ms": 70, "value": [3]}]}},
  {"name": "arena/flag", "frame_track": {"clock": "./time", "strip": {"count": 4, "frame_ms": 9}}},
  {"name": "arena/sun", "track": {"clock": "main", "keys": [{"value": [1]}]}}
]})";

std::string Exactly(const json& number) { return number.dump(); }

TEST_F(Cli, RefusesSlipsWithClocksRevisionsAndPacks) {
  const std::string level = PutLevel();
  const std::string pack = Write("kept.pack", "as before");
  const std::pair<Words, std::string> cases[] = {
      {{"clock", "mian", "--pause"}, "no clock \"mian\""},
      {{"clock", "pause"}, "did you mean --pause?"},
      {{"clock", "main", "--create", "--seek=0"}, "already a clock"},
      {{"clock", "level/ramp", "--create"}, "conflict"},
      {{"clock", "--pause", "--resume"}, "cannot go together"},
      {{"clock", "--rate=-1"}, "rate: must be from 0"},
      {{"sample", "level/box"}, "--distance"},
      {{"sample", "level/ramp", "--clock=none"}, "no clock \"none\""},
      {{"sample", "level/ramp", "--time=0", "--clock=main"}, "--clock: takes the time"},
      {{"list", "--at=-5"}, "--at: must be a time"},
      {{"list", "--at=2026-02-30"}, "--at: must be a time"},
      {{"list", "--at=24:00"}, "--at: must be a time"},
      {{"put", level, "--expect=1"}, "say which asset"},
      {{"rm", "level/box", "--expect=level/box"}, "NAME=REVISION"},
      {{"rollback", "", "--to=0"}, "--all"},
      {{"rollback", "levle", "--to=0"}, "no assets under \"levle\""},
      {{"rollback", "level"}, "--to"},
      {{"diff", "--from=9"}, "revision 9"},
      {{"compact"}, "--before"},
      {{"compact", "--before=11"}, "at most the newest"},
      {{"watch", "a//b"}, "prefix \"a//b\""},
      {{"export", "levle", "-o", pack}, "no assets under \"levle\""},
      {{"export", "--since=+1h", "-o", pack}, "future"},
      {{"export", "--since=-2d", "--until=-1d", "-o", pack}, "history starts"},
      {{"export", "--since=-1s", "--revision=1", "-o", pack}, "not both"},
      {{"export", "-o", pack + "/inside"}, "cannot be written"},
  };
  for (const auto& [words, says] : cases) {
    const Finished done = Run(words);
    EXPECT_EQ(done.status, 1) << says;
    EXPECT_THAT(done.err, HasSubstr(says));
  }
  EXPECT_EQ(Ask({"list"}).at("revision"), 1);
  EXPECT_EQ(ReadWholeFile(pack), "as before");
}

TEST_F(Cli, SamplesByAClockThatItSets) {
  PutLevel();
  EXPECT_EQ(Ask({"clock", "match", "--create", "--pause", "--seek=250"}).at("clocks"),
            json::parse(R"([{"name": "match", "time_ms": 250, "rate": 1, "paused": true}])"));
  Ask({"clock", "--pause", "--seek=500"});
  EXPECT_THAT(Run({"clock"}).out, ContainsRegex("main +500.000 +1 +paused\nmatch +250.000"));
  EXPECT_EQ(Value({"level/ramp"}), 5);
  EXPECT_EQ(Value({"level/ramp", "--clock=match"}), 2.5);

  Ask({"clock", "--resume", "--rate=0.5"});
  const double resumed_ms = Ask({"history"}).at("revisions").at(0).at("effect_ms");
  EXPECT_EQ(Value({"level/ramp", "--at", Exactly(resumed_ms + 500)}), 7.5);

  Ask({"clock", "--pause", "--seek=750"});
  PutConstant("level/ramp", -1);
  EXPECT_EQ(Value({"level/ramp", "--at", Exactly(resumed_ms)}), 5);
  EXPECT_EQ(Value({"level/ramp", "--revision=3"}), 5);
  EXPECT_EQ(Value({"level/ramp", "--revision=3", "--live-clocks"}), 7.5);
}

TEST_F(Cli, ShowsAPendingChangeOfAClock) {
  const auto pause = Parse<v1::PublishRequest>("lead_ms: 2000 clock_operations {paused: true}");
  const double effect_ms = Must(Client({server_.address()}).Publish(pause)).effect_ms();
  const json shown = Ask({"clock"});
  if (shown.at("server_ms") >= effect_ms) GTEST_SKIP() << "the machine stalled for the whole lead";
  const json& clock = shown.at("clocks").at(0);
  EXPECT_EQ(clock.at("paused"), false);
  EXPECT_EQ(clock.at("pending").at("paused"), true);
  EXPECT_EQ(clock.at("pending").at("effect_ms"), effect_ms);
}

TEST_F(Cli, ReadsTimesInEveryForm) {
  const auto instant = [&](const std::string& text) -> double {
    const Finished done = RunProgram({ProgramPath("curvecast"), "--server", server_.address(),
                                      "sample", "main", "--revision=0", "--json", "--at", text},
                                     {"TZ=EAST-2"});
    return json::parse(done.out).at("server_ms");
  };
  constexpr double kBillionSecondsMs = 1e12;  // 2001-09-09 01:46:40 UTC.
  for (const char* text : {"1e12", "2001-09-09T01:46:40Z", "2001-09-09 03:46:40",
                           "2001-09-08T20:16:40-05:30", "2001-09-09 02:46:40 +0100"}) {
    EXPECT_EQ(instant(text), kBillionSecondsMs) << text;
  }
  EXPECT_EQ(instant("2001-09-09 03:46:40.25"), kBillionSecondsMs + 250);
  EXPECT_EQ(instant("2001-09-09"), kBillionSecondsMs - ((3 * 60 + 46) * 60 + 40) * 1000);
  EXPECT_EQ(static_cast<int64_t>(instant("14:30")) % 86'400'000, 12.5 * 3'600'000);
  const double before_ms = instant("now");
  const double shifted_ms = instant("-1h30m") + 90 * 60'000;
  EXPECT_GE(shifted_ms, before_ms);
  EXPECT_LE(shifted_ms, instant("now"));
}

TEST_F(Cli, PutReturnsOnceInEffect) {
  const double effect_ms = PutConstant("door", 7, {"--lead=300"}).at("effect_ms");
  EXPECT_GE(Must(Client({server_.address()}).Probe({})).receive_ms(), effect_ms);
  EXPECT_EQ(Value({"door"}), 7);
}

TEST_F(Cli, GuardsAPublishAgainstRivalsAndRetries) {
  PutConstant("door", 1, {"--expect=0"});
  const Words once = {"--expect=1", "--request-id=edit"};
  const json first = PutConstant("door", 2, once);
  PutConstant("door", 3);
  EXPECT_EQ(PutConstant("door", 2, once), first);
  EXPECT_THAT(Run({"rm", "door", "--expect=2"}).err, HasSubstr("conflict"));
  EXPECT_EQ(Value({"door"}), 3);
  EXPECT_EQ(Ask({"rm", "door", "--expect=door=3"}).at("revision"), 4);
}

TEST_F(Cli, HistoryKeepsAuthorsAndNotesAndPrintsThemAsText) {
  const std::string note = "one\ntwo \x1b[2J \xC2\x9B \x7F é";
  PutConstant("a/door", 1, {"--author=Ada\r", "--note", note});
  PutConstant("b/door", 1);
  PutConstant("a/door", 2);
  const json page = Ask({"history", "a", "--limit=1"});
  EXPECT_EQ(page.at("revisions").at(0).at("revision"), 3);
  EXPECT_EQ(page.at("more"), true);
  const json older = Ask({"history", "a", "--before=3"}).at("revisions");
  ASSERT_EQ(older.size(), 1);
  EXPECT_EQ(older.at(0).at("author"), "Ada\r");
  EXPECT_EQ(older.at(0).at("note"), note);
  for (const Words& words : {Words{"history"}, Words{"history", "--json"}}) {
    EXPECT_THAT(Run(words).out, AllOf(HasSubstr(R"(Ada\u000d)"),
                                      HasSubstr(R"(one\ntwo \u001b[2J \u009b \u007f é)")));
  }
}

TEST_F(Cli, DiffShowsChangedLinesWithTheirContext) {
  const auto put = [&](const std::vector<int>& times) {
    json keys;
    for (const int time_ms : times) keys.push_back({{"time_ms", time_ms}, {"value", {1}}});
    Ask({"put", Write("d.json", json{{"name", "door"}, {"track", {{"keys", keys}}}}.dump())});
  };
  put({0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18});
  put({0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 18});
  PutConstant("other", 1);
  std::string want = "changed  door\n--- door\trevision 1\n+++ door\trevision 2\n";
  const auto add = [&](char mark, std::initializer_list<int> times) {
    for (const int t : times)
      want += fmt::format("{}      {{\"time_ms\": {}, \"value\": [1]}},\n", mark, t);
  };
  want += "@@ -7,7 +7,7 @@\n";
  add(' ', {1, 2, 3});
  add('-', {4});
  add('+', {5});
  add(' ', {6, 7, 8});
  want += "@@ -16,7 +16,6 @@\n";
  add(' ', {11, 12, 13});
  add('-', {14});
  add(' ', {15, 16, 17});
  EXPECT_EQ(Run({"diff", "door", "--to=2"}).out, want);
  EXPECT_EQ(Ask({"diff", "door"}).at("from_revision"), 1);
  EXPECT_EQ(Run({"diff", "--from=1", "--names"}).out, "changed  door\nadded    other\n");
  Ask({"clock", "--pause"});
  EXPECT_THAT(Run({"diff"}).out, HasSubstr("@@ -0,0 +1,9 @@\n+{\n"));
}

TEST_F(Cli, RollsBackAPrefixAndCompacts) {
  PutConstant("a/door", 1);
  PutConstant("a/door", 2);
  PutConstant("a/new", 3);
  PutConstant("b/door", 4);
  EXPECT_EQ(Run({"rollback", "a", "--to=1"}).out,
            "changed  a/door\ndeleted  a/new\nRevision 5 is in effect.\n");
  EXPECT_EQ(Value({"b/door"}), 4);
  EXPECT_EQ(Ask({"history"}).at("revisions").at(0).at("note"), "Roll back a to revision 1");
  EXPECT_EQ(Ask({"compact", "--keep=2"}).at("oldest_revision"), 4);
  EXPECT_EQ(Run({"get", "a/door", "--revision=3"}).status, 1);
  EXPECT_THAT(Run({"diff", "--to=4"}).err, HasSubstr("revision 3"));
  EXPECT_EQ(Value({"a/door", "--revision=4"}), 2);
  EXPECT_EQ(Value({"a/door"}), 1);
}

TEST_F(Cli, StatusWarnsOfAReplicaWithAnotherEvaluator) {
  const Client client({.address = server_.address()});
  std::string same;
  std::string other;
  const auto status_with = [&](uint32_t version) {
    auto probe = Parse<v1::ProbeRequest>("watcher_id: 7");
    probe.mutable_report()->set_evaluator_version(version);
    Must(client.Probe(probe));
    return Run({"status"}).out;
  };
  std::ignore = client.Watch(Parse<v1::WatchRequest>("watcher_id: 7 name: 'arena'"),
                             [&](const auto&) -> Result<> {
                               same = status_with(kEvaluatorVersion);
                               other = status_with(kEvaluatorVersion + 1);
                               return Fail(ErrorCode::kCancelled, "seen enough");
                             });
  EXPECT_THAT(same, AllOf(HasSubstr("arena"), Not(HasSubstr("warning"))));
  EXPECT_THAT(other, HasSubstr("warning: arena has evaluator version"));
}

TEST_F(Cli, WatchFollowsARestartAndStopsOnInterrupt) {
  const std::string program = ProgramPath("curvecast");
  const Words environment = {"CURVECAST_SERVER=" + server_.address()};
  Process text({program, "watch", "a"}, environment);
  Process lines({program, "watch", "a", "--json"}, environment);
  text.AwaitOut("Watching");
  lines.AwaitOut("\"connected\"");
  EXPECT_THAT(Run({"status"}).out, ContainsRegex("\ncurvecast watch .* a\n"));
  EXPECT_EQ(Ask({"status"}).at("watchers").size(), 2);

  PutConstant("b/door", 1);
  PutConstant("a/door", 1, {"--author=Ada", "--note=\x1b[2J"});
  EXPECT_EQ(text.AwaitOut("revision 2"), R"( by Ada: \u001b[2J)");
  lines.AwaitOut("a/door");
  server_.Kill();
  text.AwaitErr("Not connected");
  lines.AwaitOut("\"disconnected\"");
  server_.Restart();
  text.AwaitErr("Connected");
  lines.AwaitOut("\"connected\"");
  Ask({"rm", "a/door"});
  text.AwaitOut("deleted  a/door");
  lines.AwaitOut("deleted");

  text.Signal(SIGINT);
  lines.Signal(SIGTERM);
  const Finished read = text.Wait();
  EXPECT_EQ(read.status, 0);
  EXPECT_THAT(read.out, Not(HasSubstr("b/door")));
  std::istringstream printed(lines.Wait().out);
  Words events;
  for (std::string line; std::getline(printed, line);)
    events.push_back(json::parse(line).at("event"));
  EXPECT_THAT(events, ElementsAre("snapshot", "connected", "revision", "disconnected", "connected",
                                  "revision"));
}

TEST_F(Cli, APackGivesTheServersBits) {
  PutLevel();
  std::string arena(kArena);
  const json from_ms = Ask({"put", Write("arena.json", arena)}).at("effect_ms");
  Ask({"put", Write("arena.json", arena.replace(arena.find("[3]"), 3, "[5]")), "--lead=20"});
  Ask({"clock", "arena/time", "--pause", "--lead=20"});
  Ask({"clock", "arena/time", "--resume", "--rate=0.3", "--lead=20"});
  const json to_ms = PutConstant("arena/lift", 9, {"--lead=20"}).at("effect_ms");
  const std::string replay = folder_.path() / "replay";
  const std::string snapshot = folder_.path() / "snapshot";
  EXPECT_EQ(Ask({"export", "arena/lift", "-o", replay, "--since", Exactly(from_ms), "--until",
                 Exactly(to_ms.get<double>() - 1)})
                .at("revision"),
            5);
  Ask({"export", "arena", "-o", snapshot, "--revision=5"});

  const Client client({server_.address()});
  const auto revisions_seen = [&](const std::string& file) {
    const auto replica = Must(Replica::OpenPack(file));
    auto request = Parse<v1::SampleRequest>("queries {target {name: 'arena/lift'} now: true}");
    std::set<uint64_t> revisions;
    for (int tick = 0; from_ms.get<double>() + 4.1 * tick < to_ms.get<double>() - 1; ++tick) {
      const double server_ms = from_ms.get<double>() + 4.1 * tick;
      const auto view = replica->At(server_ms);
      if (!view) continue;
      request.mutable_moment()->set_server_ms(server_ms);
      const v1::SampleResult want = Must(client.Sample(request)).results(0);
      EXPECT_TRUE(want.has_samples());
      EXPECT_EQ(Must(view->Sample(request)).results(0).SerializeAsString(),
                want.SerializeAsString());
      revisions.insert(view->revision());
    }
    return revisions;
  };
  EXPECT_THAT(revisions_seen(replay), ElementsAre(2, 3, 4, 5));

  // A snapshot has that revision's assets, and not the playtest's slow clock.
  const auto shipped = Must(Replica::OpenPack(snapshot));
  const View first = Must(shipped->At(to_ms.get<double>()));
  EXPECT_EQ(first.revision(), 5);
  EXPECT_NEAR(Must(Must(shipped->At(first.server_ms() + 100)).TimeMs("arena/time")),
              Must(first.TimeMs("arena/time")) + 100, 1e-3);
}

TEST_F(Cli, PutRestoresAPackAndLeavesClocksAlone) {
  Ask({"put", Write("arena.json", kArena)});
  const std::string specs = Run({"get", "-r", "arena"}).out;
  // The ending must not matter.
  const std::string pack = folder_.path() / "pack.json";
  EXPECT_THAT(Run({"export", "-o", pack, "--since=-1d"}).err, HasSubstr("goes back only to"));
  Ask({"clock", "arena/time", "main", "--pause", "--seek=42"});
  Ask({"rm", "arena/lift", "arena/flag"});
  EXPECT_EQ(Ask({"put", pack}).at("changes").size(), 2);
  EXPECT_EQ(Run({"get", "-r", "arena"}).out, specs);
  EXPECT_EQ(Value({"arena/time"}), 42);
  EXPECT_EQ(Value({"main"}), 42);

  EXPECT_EQ(Ask({"put", pack, "--prefix=mine"}).at("changes").size(), 4);
  const json copies =
      Ask({"get", "mine/arena/lift", "mine/arena/flag", "mine/arena/sun"}).at("assets");
  EXPECT_EQ(copies.at(0).at("track").at("clock"), "mine/arena/time");
  EXPECT_EQ(copies.at(1).at("frame_track").at("clock"), "./time");
  EXPECT_EQ(copies.at(2).at("track").at("clock"), "main");

  const std::string bytes = ReadWholeFile(pack);
  const Finished cut = Run({"put", Write("cut.pack", bytes.substr(0, bytes.size() - 9))});
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.err, HasSubstr("cut.pack: "));
}

}  // namespace
}  // namespace curvecast
