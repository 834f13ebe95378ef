// Instances that gameplay pauses and reverses.

#include <random>

#include "curvecast/tests/core/world/playback/steered.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Steered, ALiftThatHasArrivedComesBackAtOnce) {
  const v1::Instance lift = Play("lift", "changes {time_ms: 30000 rate: -2}");
  EXPECT_TRUE(Then(lift, 29'000).done);
  EXPECT_THAT(Then(lift, 31'000), IsAt(80, 0));
  EXPECT_EQ(Then(lift, 31'000).velocity, (Vec2{-20, 0}));
  EXPECT_EQ(Then(lift, 31'000).direction, (Vec2{1, 0})) << "it backs up";
  EXPECT_FALSE(Then(lift, 31'000).done);
  EXPECT_TRUE(Then(lift, 36'000).done);
  EXPECT_THAT(Heard(lift, 50'000), ElementsAre("exit 4000", "far 10000", "exit 33000"));
  EXPECT_THAT(Heard(Play("lift", "rate: -1"), 50'000), ElementsAre("far 0", "exit 6000"));
}

TEST_F(Steered, ARampChangesTheRateEvenlyAndMayTurnRound) {
  const v1::Instance lift = Play("lift", "start_distance: 30 changes {rate: -1 ramp_ms: 8000}");
  for (const double s : {1.0, 4.0, 7.0}) {
    EXPECT_THAT(Then(lift, 1000 * s), IsAt(30 + 10 * s - 1.25 * s * s, 0));
    EXPECT_NEAR(Then(lift, 1000 * s).velocity[0], 10 - 2.5 * s, 1e-9);
  }
  // 4 - sqrt(8) and 4 + sqrt(8) seconds.
  EXPECT_THAT(Heard(lift, 20'000), ElementsAre("exit 1172", "exit 6828"));
}

TEST_F(Steered, PausingOnAMarkerFiresItOnce) {
  for (const int rate : {1, -1}) {
    const auto lift = Play(
        "lift",
        fmt::format("changes {{time_ms: 4000 rate: 0}} changes {{time_ms: 6000 rate: {}}}", rate));
    EXPECT_THAT(Then(lift, 5'000), IsAt(40, 0));
    EXPECT_THAT(Heard(lift, 9'000), ElementsAre("exit 4000"));
  }
}

TEST_F(Steered, BackwardsItFiresOnArrivingAtAStop) {
  PublishAt(0,
            MoverPut("y/lift", "spline: './main' speed: 10 stops {marker: 'exit' wait_ms: 5000}"));
  EXPECT_THAT(Heard(Play("lift", "rate: -1"), 30'000), ElementsAre("far 0", "exit 6000"));
}

TEST_F(Steered, AGuardRejoinsHisPatrolAndMayWalkItBackwards) {
  const v1::Instance guard = Play("guard", "start_marker: 'tower'");
  EXPECT_THAT(Then(guard, 6'000), IsAt(50, 30));
  EXPECT_THAT(Heard(guard, 16'000),
              ElementsAre("tower 0", "gate 5000", "tower 10000", "gate 15000"));
  const v1::Instance back = Play("guard", "start_distance: 10 rate: -1");
  EXPECT_THAT(Then(back, 2'000), IsAt(40, 40));
  EXPECT_NEAR(Then(back, 2'000).travelled, -10, 1e-9);
  EXPECT_THAT(Heard(back, 12'000), ElementsAre("gate 1000", "tower 6000", "gate 11000"));
}

TEST_F(Steered, EventsAreTheArrivalsThatDenseSamplesShowHoweverTimeIsCut) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  const char* const timings[] = {
      "speed: 30", "speed: 30 wrap: LOOP", "speed: 30 wrap: PING_PONG",
      "drive {top_speed: 40 acceleration: 30 braking: 70} wrap: PING_PONG repeat: 4"};
  for (int trial = 0; trial < 24; ++trial) {
    PublishAt(0,
              MoverPut("y/guard",
                       fmt::format("spline: './ring' {} {}", timings[trial % 4],
                                   trial % 3 == 0 ? "stops {marker: 'tower' wait_ms: 700}" : "")));
    v1::Instance guard = Play("guard", "start_distance: 20");
    for (int i = 0; i < 8; ++i) {
      v1::InstanceChange& change = *guard.add_changes();
      change.set_time_ms(20'000 * unit(random));
      change.set_rate(i % 4 == 0 ? 0 : 4 * unit(random) - 2);
      change.set_ramp_ms(i % 2 == 0 ? 3'000 * unit(random) : 0);
    }
    const std::vector<std::string> heard = Heard(guard, 20'000, 20'000);
    EXPECT_EQ(Heard(guard, 20'000, 97), heard) << trial;
    int arrivals = 0;
    for (double last = -30, time_ms = 0; time_ms <= 20'000; time_ms += 4) {
      const double past = Then(guard, time_ms).distance - 50;
      arrivals += last != 0 && last * past <= 0 && std::abs(past) < 9 ? 1 : 0;
      last = past;
    }
    EXPECT_EQ(
        std::ranges::count_if(heard, [](const std::string& e) { return e.starts_with("tower"); }),
        arrivals)
        << trial;
  }
}

TEST_F(Steered, ADoorClosesAgain) {
  PublishAt(0,
            "puts {name: 'y/door' track {markers {name: 'shut'} keys {value: 0} keys {time_ms: "
            "1000 value: 1}}}");
  const v1::Instance door = Play("door", "changes {time_ms: 5000 rate: -1}");
  EXPECT_NEAR(Must(At(5'250).Value<double>(door)), 0.75, 1e-9);
  EXPECT_THAT(Heard(door, 9'000), ElementsAre("shut 0", "shut 6000"));
}

TEST_F(Steered, BadChangesAreRefusedByField) {
  const struct {
    const char* fields;
    const char* want;
  } cases[] = {{"changes {time_ms: 1}", "changes[0].rate: is required"},
               {"changes {rate: 1 ramp_ms: -1}", "changes[0].ramp_ms"},
               {"changes {rate: nan}", "changes[0].rate"},
               {"start_marker: 'none'", "start_marker"},
               {"changes {spline: './ring'}", "changes[0].spline: has no junction"},
               {"changes {route {legs {spline: './gone'}}}", "changes[0].route.legs[0].spline"}};
  for (const auto& c : cases)
    EXPECT_THAT(ErrorOf(At(0).Move<Vec2>(Play("lift", c.fields))).message, HasSubstr(c.want));
}

}  // namespace
}  // namespace curvecast
