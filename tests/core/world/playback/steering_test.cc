// Instances that gameplay pauses, reverses and switches.

#include <random>

#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Steered : public Yard {
 protected:
  Steered() {
    PublishAt(
        0,
        MoverPut("y/lift", "spline: './main' speed: 10 wait_to_play: true") +
            MoverPut("y/wagon", "follows {mover: './lift' behind: 15}") +
            Rails(
                "y/ring",
                {"on {spline: './siding' point: 1}", "position: [65, 30]", "position: [65, 55]",
                 "position: [40, 55]"},
                "closed: true markers {name: 'gate'  point: 0} markers {name: 'tower' point: 2}") +
            MoverPut("y/guard", "spline: './ring' speed: 10 wrap: LOOP"));
  }

  v1::Instance Play(const std::string& name, const std::string& fields) {
    return Parse<v1::Instance>(fmt::format("target {{name: 'y/{}'}} revision: {} {}", name,
                                           world_.timeline.newest()->revision(), fields));
  }

  MoverSample<Vec2> Then(const v1::Instance& instance, double server_ms) {
    return Must(At(server_ms).Move<Vec2>(instance));
  }

  // The events up to `to_ms`, asked for in windows of `step_ms`.
  std::vector<std::string> Heard(const v1::Instance& instance, double to_ms, double step_ms = 500) {
    v1::EventsRequest request;
    request.set_server_time(true);
    request.set_include_from(true);
    *request.add_instances() = instance;
    std::vector<std::string> heard;
    for (; request.to_ms() < to_ms; request.set_include_from(false)) {
      request.set_from_ms(request.to_ms());
      request.set_to_ms(std::min(to_ms, request.to_ms() + step_ms));
      const v1::EventsResponse response = Must(At(to_ms).Events(request));
      EXPECT_EQ(response.problems_size(), 0);
      for (const v1::Event& event : response.events())
        heard.push_back(fmt::format("{} {:.0f}", event.name(), event.server_ms()));
    }
    return heard;
  }

  v1::Instance Rebased(const v1::Instance& instance, double server_ms,
                       const std::string& more = "") {
    auto request = Parse<v1::RebaseRequest>(more);
    *request.add_instances() = instance;
    const v1::RebaseResult result = Must(At(server_ms).Rebase(request)).results(0);
    EXPECT_EQ(result.problem().message(), "");
    return result.instance();
  }
};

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

TEST_F(Steered, ASwitchIsTakenAtTheNextJunctionWithTheTrainBehind) {
  for (const char* to :
       {"spline: './siding'", "spline: './into'", "route {legs {spline: './siding'}}"}) {
    const std::string change = fmt::format("changes {{time_ms: 2000 {}}}", to);
    EXPECT_THAT(Then(Play("lift", change), 3'000), IsAt(30, 0));
    EXPECT_THAT(Then(Play("lift", change), 5'000), IsAt(40, 10));
    EXPECT_NEAR(Then(Play("lift", change), 5'000).travelled, 50, 1e-9);
    EXPECT_THAT(Then(Play("wagon", change), 5'000), IsAt(35, 0));
    EXPECT_THAT(Heard(Play("lift", change), 20'000), ElementsAre("exit 4000", "buffer 7000"));
    EXPECT_THAT(Then(Play("lift", change + "changes {time_ms: 6000 rate: -1}"), 9'000),
                IsAt(30, 0));
  }
  EXPECT_THAT(Then(Play("lift", "changes {time_ms: 4100 spline: './siding'}"), 6'000), IsAt(60, 0))
      << "too late";
}

TEST_F(Steered, ADriveCarriesItsSpeedThroughASwitchAndAWaitGoesOn) {
  PublishAt(0, MoverPut("y/lift",
                        "spline: './main' drive {top_speed: 10 acceleration: 10} "
                        "stops {distance: 10 wait_ms: 4000}"));
  const v1::Instance lift = Play("lift", "changes {time_ms: 3000 spline: './siding'}");
  EXPECT_THAT(Then(lift, 5'900), IsAt(10, 0));
  EXPECT_THAT(Then(lift, 10'000), IsAt(40, 5));
  EXPECT_NEAR(Then(lift, 10'000).velocity[1], 10, 1e-9);
}

TEST_F(Steered, ASwitchOntoAClosedRouteGoesRoundAndRoundUntilTheNext) {
  const std::string on = "changes {spline: './siding'} changes {time_ms: 1000 spline: './ring'} ";
  EXPECT_THAT(Then(Play("lift", on), 48'000), IsAt(50, 30));
  EXPECT_NEAR(Then(Play("lift", on), 48'000).travelled, 480, 1e-9);
  const auto off =
      Play("lift", on + "changes {time_ms: 31000 route {legs {spline: './siding' reverse: true}}}");
  EXPECT_THAT(
      Heard(off, 60'000),
      ElementsAre("exit 4000", "buffer 7000", "gate 7000", "tower 12000", "gate 17000",
                  "tower 22000", "gate 27000", "tower 32000", "gate 37000", "buffer 37000"));
  EXPECT_THAT(Then(off, 60'000), IsAt(40, 0));
}

TEST_F(Steered, ItKeepsItsPlaceThroughEdits) {
  const v1::Instance lift =
      Play("lift", "changes {time_ms: 2000 spline: './siding'} changes {time_ms: 6000 rate: -1}");
  PublishAt(3'000, MainLine(40, -50));
  EXPECT_THAT(Then(lift, 3'000), IsAt(17.5, 0)) << "it keeps its share of the stretch that changed";
  PublishAt(5'500, MoverPut("y/lift", "spline: './main' speed: 20"));
  EXPECT_THAT(Then(lift, 5'500), IsAt(40, 2.5));
  EXPECT_THAT(Then(lift, 7'000), IsAt(32.5, 0));
  EXPECT_THAT(Heard(lift, 9'000), ElementsAre("exit 5250", "exit 6625"));
  EXPECT_EQ(Then(Rebased(lift, 6'000), 7'000).position, Then(lift, 7'000).position);
}

TEST_F(Steered, FoldingKeepsItSmallAndInPlace) {
  v1::Instance whole = Play("wagon", "changes {spline: './siding'}");
  v1::Instance folded = whole;
  const char* const ways[] = {"route {legs {spline: './siding' reverse: true}}",
                              "spline: './siding'"};
  for (int i = 1; i <= 40; ++i) {
    const double now_ms = 10'000.0 * i;
    for (v1::Instance* instance : {&whole, &folded}) {
      *instance->add_changes() =
          Parse<v1::InstanceChange>(fmt::format("time_ms: {} {}", now_ms, ways[(i + 1) % 2]));
      *instance->add_changes() = Parse<v1::InstanceChange>(
          fmt::format("time_ms: {} rate: {} ramp_ms: 12000", now_ms, 1 + i % 2));
    }
    folded = Rebased(folded, now_ms, "keep_ms: 1000");
    ASSERT_LE(folded.changes_size(), 8);
    for (const double later_ms : {0.0, 700.0, 5'000.0}) {
      const MoverSample<Vec2> want = Then(whole, now_ms + later_ms);
      ASSERT_THAT(Then(folded, now_ms + later_ms), IsAt(want.position[0], want.position[1])) << i;
      ASSERT_NEAR(Then(folded, now_ms + later_ms).travelled, want.travelled, 1e-6);
    }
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
