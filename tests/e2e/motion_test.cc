// Movers, events and blends through the commands, a replica and a pack.

#include <gmock/gmock.h>

#include "curvecast/client/replica.h"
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

TEST_F(MotionCli, ARestartOrAPackForShippingHasNoPhase) {
  Put(400, {});
  const auto car_in_pack = [&](std::vector<std::string> flags) {
    const std::string pack = folder_.path() / "l.pack";
    flags.insert(flags.begin(), {"export", "l", "--output", pack});
    Run(flags);
    Handle car("l/car");
    return Must(Must(Must(Replica::OpenPack(pack))->Now()).Move<Vec2>(car)).position[0];
  };
  EXPECT_NEAR(car_in_pack({}), 100, 1e-9);
  EXPECT_NEAR(car_in_pack({"--no-phase"}), 125, 1e-9);
  Put(400, {"--restart"});
  EXPECT_NEAR(car_in_pack({}), 125, 1e-9);
}

}  // namespace
}  // namespace curvecast
