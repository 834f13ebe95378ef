// Movers, events and blends through the commands, a replica and a pack.

#include <gmock/gmock.h>

#include "curvecast/client/replica.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class MotionCli : public testing::Test {
 protected:
  // The clock stands at 1,250 ms: a quarter into the car's second lap.
  MotionCli() {
    Put(100, {});
    Run({"clock", "--pause", "--seek=1250"});
  }

  std::string Run(const std::vector<std::string>& words) {
    const Finished done = server_.Run(words);
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  }

  void Put(int length, std::vector<std::string> flags) {
    const std::string file = folder_.Write("level.json", fmt::format(R"({{"assets": [
        {{"name": "l/lane", "spline": {{"kind": "LINEAR", "markers": [{{"name": "end", "point": 1}}],
          "points": [{{"position": [0, 0]}}, {{"position": [{}, 0]}}]}}}},
        {{"name": "l/car", "mover": {{"spline": "./lane", "speed": 100, "wrap": "LOOP"}}}}]}})",
                                                                     length));
    flags.insert(flags.begin(), {"put", file});
    Run(flags);
  }

  ScratchFolder folder_;
  ServerProcess server_;
};

TEST_F(MotionCli, ShowsMoversAndEvents) {
  EXPECT_THAT(Run({"movers", "l", "--json"}),
              testing::ContainsRegex(R"("name": ?"l/car", ?"value": ?\[25, ?0\])"));
  EXPECT_THAT(Run({"events", "l/car", "--from=0", "--to=2000"}),
              testing::ContainsRegex("1000 +end +l/car\n2000 +end"));
  EXPECT_THAT(Run({"events", "-r", "l", "--since=-0s"}), HasSubstr("No events"));
  EXPECT_THAT(server_.Run({"events", "l/car", "--from=0", "--to=1e13"}).err,
              HasSubstr("cut it up"));
}

TEST_F(MotionCli, AReplicaThatJoinsInMidBlendHasTheServersBits) {
  Put(400, {"--blend=600000"});
  server_.Restart();
  const auto replica =
      Replica::Connect({.server = {.address = server_.address()}, .prefixes = {"l/car"}});
  Must(replica->WaitUntilReady(60'000));
  auto request = Parse<v1::SampleSceneRequest>("prefix: 'l' all_columns: true");
  request.mutable_moment()->set_server_ms(Must(replica->NowMs()) + 300'000);
  const auto local = Must(Must(replica->Now()).SampleScene(request)).groups(0);
  EXPECT_EQ(local.SerializeAsString(),
            Must(Client({.address = server_.address()}).SampleScene(request))
                .groups(0)
                .SerializeAsString());
  EXPECT_NEAR(local.samples().value(0), (25 + 100) / 2.0, 10)
      << "about half way from the old answer to the new";
}

TEST_F(MotionCli, APackForShippingIsAsAuthoredAndItsClocksRun) {
  Put(400, {"--blend=600000"});
  const std::string pack = folder_.path() / "l.pack";
  Run({"export", "l", "--output", pack});
  const auto shipped = Must(Replica::OpenPack(pack));
  const View first = Must(shipped->Now());
  EXPECT_LT(Must(first.TimeMs()), 60'000);
  const double started_ms = first.server_ms() - Must(first.TimeMs());
  Handle car("l/car");
  EXPECT_NEAR(Must(Must(shipped->At(started_ms + 500)).Move<Vec2>(car)).position[0], 50, 1e-3);
  EXPECT_NEAR(Must(Must(shipped->At(started_ms)).TimeMs()), 0, 1e-3);
}

TEST_F(MotionCli, EveryMatchKeepsItsPlaceOnTheServerInAReplicaAndInAReplay) {
  Run({"put", folder_.Write("match.json", R"({"name": "match/1", "clock": {}})")});
  Run({"clock", "match/1", "--pause", "--seek=700"});
  const auto early =
      Replica::Connect({.server = {.address = server_.address()}, .prefixes = {"l", "match/1"}});
  Must(early->WaitUntilReady(60'000));
  Put(200, {});
  Put(400, {});
  Run({"compact", "--before=6"});
  server_.Restart();
  EXPECT_THAT(Run({"movers", "--clock=match/1"}),
              testing::ContainsRegex("l/car +280, 0 .*off its timetable: 2100 ms ahead"));
  EXPECT_THAT(server_.Run({"get", "l/car", "--clock=match/1"}).err, HasSubstr("2100 ms ahead"));
  EXPECT_THAT(server_.Run({"get", "l/car"}).err, HasSubstr("3750 ms ahead"));

  const std::string pack = folder_.path() / "replay.pack";
  Run({"export", "--since=-1h", "--output", pack});
  const auto late =
      Replica::Connect({.server = {.address = server_.address()}, .prefixes = {"l", "match"}});
  Must(late->WaitUntilReady(60'000));
  const auto replay = Must(Replica::OpenPack(pack));
  ASSERT_TRUE(Eventually([&] { return early->revision() == 6; }));
  auto moment = Parse<v1::Moment>("clock: 'match/1'");
  moment.set_server_ms(Must(late->NowMs()) + 1e6);
  Handle car("l/car");
  for (const Replica* replica : {early.get(), late.get(), replay.get()})
    EXPECT_NEAR(Must(Must(replica->At(moment)).Move<Vec2>(car)).position[0], 280, 1e-9);
}

TEST_F(MotionCli, PushCanRestartWhatItHasNoEditFor) {
  Put(100, {});
  Run({"push", folder_.path()});
  Put(400, {});
  EXPECT_THAT(Run({"movers"}), HasSubstr("off its timetable"));
  EXPECT_THAT(Run({"push", folder_.path(), "--restart"}), testing::ContainsRegex("set +l/car"));
  EXPECT_THAT(Run({"movers"}), testing::ContainsRegex("l/car +125, 0"));
  EXPECT_THAT(Run({"push", folder_.path(), "--restart"}), HasSubstr("Nothing changed"));
}

TEST_F(MotionCli, AnInstanceKeepsItsPlaceAndCanBeRebased) {
  const std::string file = folder_.Write("enemies.json",
                                         "\xEF\xBB\xBF"
                                         R"({"instances": [
      {"target": {"name": "l/car"}, "start_ms": 1150, "revision": 2}]})");
  Put(400, {});
  const auto at_40 = testing::ContainsRegex(R"(l/car \[0\] +40, 0)");
  EXPECT_THAT(Run({"movers", "--instances", file}), at_40);
  const std::string rebased = folder_.Write("rebased.json", Run({"rebase", file}));
  Run({"compact", "--before=3"});
  EXPECT_THAT(Run({"movers", "--instances", rebased}), at_40);
  EXPECT_THAT(server_.Run({"rebase", file}).err, HasSubstr("instances[0]"));
}

TEST_F(MotionCli, AMissingTargetDoesNotHideTheOthersEvents) {
  const Finished done = server_.Run({"events", "l/typo", "l/car", "--from=0", "--to=1000"});
  EXPECT_NE(done.status, 0);
  EXPECT_THAT(done.out, testing::ContainsRegex("1000 +end +l/car"));
  EXPECT_THAT(done.err, HasSubstr("l/typo"));
}

}  // namespace
}  // namespace curvecast
