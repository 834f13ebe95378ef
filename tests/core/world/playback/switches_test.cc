// Instances that gameplay switches to other routes.

#include "curvecast/tests/core/world/playback/steered.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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

std::string Circuit(double height = 100) {
  return Rails(
      "y/lap",
      {"position: [0, 0]", "position: [100, 0]", fmt::format("position: [100, {}]", height),
       fmt::format("position: [0, {}]", height)},
      "closed: true markers {name: 'in' distance: 50} markers {name: 'out' distance: 150}");
}

// A square of 400, with a pit lane that cuts its first corner and a feeder that joins it there.
class Switches : public Steered {
 protected:
  Switches() {
    PublishAt(
        0, Circuit() +
               Rails("y/pit",
                     {"on {spline: './lap' marker: 'in'}", "position: [50, 50]",
                      "on {spline: './lap' marker: 'out'}"},
                     "markers {name: 'box' point: 1}") +
               Rails("y/feeder", {"position: [50, -100]", "on {spline: './lap' marker: 'in'}"}) +
               " puts {name: 'y/pitting' route {closed: true legs {spline: './lap' "
               "from_marker: 'out' to_marker: 'in'} legs {spline: './pit'}}}"
               " puts {name: 'y/back' route {closed: true legs {spline: './lap' reverse: true}}}" +
               Train("car", "spline: './lap' speed: 10 wrap: LOOP") +
               Train("rival", "spline: './lap' speed: 10 wrap: LOOP reverse: true side_offset: 3") +
               Train("fed", "spline: './feeder' speed: 10") +
               Train("shuttle",
                     "spline: './main' speed: 10 wrap: PING_PONG from_distance: 20 "
                     "to_distance: 80 side_offset: 3"));
  }

  static std::string Train(const std::string& name, const std::string& fields) {
    return MoverPut("y/" + name, fields) +
           MoverPut("y/" + name + "2", "follows {mover: './" + name + "' behind: 15}");
  }

  static std::string To(double time_ms, const std::string& name) {
    return fmt::format(" changes {{time_ms: {} spline: './{}'}}", time_ms, name);
  }

  static std::string Rate(double time_ms, double rate) {
    return fmt::format(" changes {{time_ms: {} rate: {}}}", time_ms, rate);
  }
};

TEST_F(Switches, NothingJumpsAtASwitchAnEditOrAFold) {
  const struct {
    const char* mover;
    std::string changes;
    double at_ms;
  } cases[] = {
      {"car", To(1000, "pitting") + To(15'500, "lap"), 15'500},
      {"car", To(15'500, "pitting"), 15'500},
      {"fed", To(12'000, "lap"), 12'000},
      {"rival", To(5000, "lap"), 5000},
      {"rival", To(1000, "back") + To(3000, "back"), 1000},
      {"rival", To(5000, "lap") + To(15'000, "back"), 15'000},
      {"car", To(3000, "back"), 3000},
      {"car", Rate(17'000, -1) + To(17'000, "back"), 17'000},
      {"shuttle", " changes {time_ms: 8000 route {legs {spline: './main' reverse: true}}}", 8000},
      {"shuttle", To(8000, "main"), 8000}};
  for (const auto& c : cases) {
    for (const char* suffix : {"", "2"}) {
      SCOPED_TRACE(fmt::format("{}{}{}", c.mover, suffix, c.changes));
      const v1::Instance instance = Play(c.mover + std::string(suffix), c.changes);
      EXPECT_LT(Length(Then(instance, c.at_ms + 1).position - Then(instance, c.at_ms - 1).position),
                0.03);
      for (const double later_ms : {c.at_ms + 2100, c.at_ms + 70'100}) {
        const v1::Instance folded = Rebased(instance, later_ms, "keep_ms: 0");
        for (const double time_ms : {later_ms, later_ms + 30'000}) {
          const Vec2 want = Then(instance, time_ms).position;
          EXPECT_THAT(Then(folded, time_ms), IsAt(want[0], want[1])) << time_ms;
        }
      }
    }
  }
  const v1::Instance carriage = Play("rival2", To(1000, "back") + To(3000, "back"));
  PublishAt(5000, MoverPut("y/rival", "spline: './lap' speed: 11 wrap: LOOP reverse: true"));
  EXPECT_THAT(Then(carriage, 5000), IsAt(0, 35));
}

TEST_F(Switches, ATrainThatTurnsBackKeepsItsOrder) {
  const std::string back =
      "changes {time_ms: 6000 route {legs {spline: './main' from_marker: 'exit' to_distance: 60 "
      "reverse: true} legs {spline: './siding'}}}";
  EXPECT_THAT(Then(Play("lift", back), 7000), IsAt(50, 0));
  EXPECT_THAT(Then(Play("wagon", back), 7000), IsAt(40, 5));
}

TEST_F(Switches, ATrainBacksIntoASidingOrOntoARing) {
  const std::string shunt = Rate(8000, -1) + To(8000, "siding");
  EXPECT_THAT(Then(Play("lift", shunt), 13'000), IsAt(40, 10));
  EXPECT_THAT(Then(Play("wagon", shunt), 13'000), IsAt(40, 25));
  EXPECT_THAT(Then(Play("lift", shunt + Rate(13'000, 1)), 15'000), IsAt(50, 0));
  const v1::Instance round = Play("lift", shunt + To(13'000, "ring"));
  EXPECT_THAT(Then(round, 46'000), IsAt(50, 30));
  EXPECT_THAT(Heard(round, 41'000),
              ElementsAre("exit 4000", "exit 12000", "buffer 15000", "gate 15000", "tower 20000",
                          "gate 25000", "tower 30000", "gate 35000", "tower 40000"));
}

TEST_F(Switches, AMoverStopsWhereverTheNewWayPassesItsStops) {
  PublishAt(0, MoverPut("y/lift", "spline: './main' speed: 10 stops {distance: 30 wait_ms: 5000}") +
                   MoverPut("y/car",
                            "spline: './lap' speed: 10 wrap: LOOP stops {point: 0 wait_ms: 5000}"));
  EXPECT_THAT(Then(Play("lift", To(1000, "into")), 7900), IsAt(30, 0));
  const v1::Instance car = Play("car", To(1000, "pitting"));
  for (const double lap_ms : {0.0, 45'000.0, 90'000.0, 135'000.0}) {
    EXPECT_THAT(Then(car, lap_ms + 4900), IsAt(0, 0));
    EXPECT_THAT(Then(car, lap_ms + 6000), IsAt(10, 0));
  }
}

TEST_F(Switches, ADriverGoesOnFromItsPresentSpeed) {
  PublishAt(
      0,
      MoverPut("y/car", "spline: './lap' drive {top_speed: 20 acceleration: 2}") +
          MoverPut("y/lift",
                   "spline: './main' to_marker: 'exit' drive {top_speed: 20 acceleration: 10}") +
          MoverPut("y/guard", "spline: './ring' wrap: LOOP drive {top_speed: 50 acceleration: 2}"));
  const v1::Instance car = Play("car", To(1000, "pitting"));
  EXPECT_NEAR(Length(Then(car, 2000).velocity), 4, 1e-6);
  EXPECT_NEAR(Length(Then(Rebased(car, 1500, "keep_ms: 0"), 2000).velocity), 4, 1e-6);
  // It peaks at 20 after two seconds, and has braked to 5 by 3.5.
  EXPECT_NEAR(Length(Then(Play("lift", To(3500, "siding")), 4000).velocity), 10, 1e-6);
  // It needs six laps to reach its speed, or to lose it.
  const v1::Instance guard = Play("guard", To(1000, "ring"));
  for (int second = 0; second < 40; ++second)
    EXPECT_NEAR(Length(Then(guard, second * 1000.0).velocity), 50, 1e-6) << second;
}

TEST_F(Switches, AFoldKeepsTheLapOfASwitchThatIsStillToCome) {
  const v1::Instance fed = Play("fed", To(1000, "pit") + To(12'000, "lap") + To(30'000, "pit"));
  for (const double time_ms : {31'000.0, 35'000.0, 45'000.0}) {
    const Vec2 want = Then(fed, 75'000).position;
    EXPECT_THAT(Then(Rebased(fed, time_ms, "keep_ms: 0"), 75'000), IsAt(want[0], want[1]));
  }
  const v1::Instance car = Play("car", To(1000, "pitting") + To(12'000, "lap") + To(30'000, "pit"));
  EXPECT_THAT(Then(car, 50'000), IsAt(50, 50));
  EXPECT_THAT(Then(Rebased(car, 35'000, "keep_ms: 0"), 50'000), IsAt(50, 50));
}

TEST_F(Switches, AnEditKeepsTheRunningOrder) {
  const v1::Instance pitted = Play("car", To(1000, "pitting") + To(20'000, "lap"));
  const v1::Instance behind = Play("car", "start_ms: 2000");
  PublishAt(405'000, Circuit(110));
  EXPECT_NEAR(Then(pitted, 405'000).travelled, 4250, 1e-6);
  EXPECT_NEAR(Then(behind, 405'000).travelled, 4230, 1e-6);
}

TEST_F(Switches, ARouteThatPassesTwiceIsTakenWhereItGoesOn) {
  PublishAt(0,
            "puts {name: 'y/return' route {legs {spline: './main'} legs {spline: './main' reverse: "
            "true}}}"
            "puts {name: 'y/race' route {legs {spline: './lap'} legs {spline: './lap'} "
            "legs {spline: './lap' to_marker: 'in'} legs {spline: './pit'}}}" +
                MoverPut("y/racer", "spline: './race' speed: 10"));
  EXPECT_THAT(Then(Play("lift", To(0, "return") + To(15'000, "return")), 16'000), IsAt(40, 0));
  EXPECT_THAT(Then(Play("shuttle", To(8000, "return")), 9000), IsAt(50, 3));
  EXPECT_THAT(Then(Play("racer", To(45'000, "race")), 90'000), IsAt(50, 50));
  EXPECT_THAT(Then(Play("car", To(0, "race") + To(45'000, "race")), 90'000), IsAt(50, 50));
}

TEST_F(Switches, APitLanesExitIsNoWayIn) {
  EXPECT_THAT(Then(Play("car", To(6000, "pit")), 50'000), IsAt(50, 50));
  EXPECT_THAT(ErrorOf(At(0).Move<Vec2>(Play("car", To(0, "feeder")))).message,
              HasSubstr("has no junction with the mover's path that leads into it"));
}

TEST_F(Switches, TooManyAreRefusedUntilTheyAreFolded) {
  std::string changes;
  for (int i = 0; i < 300; ++i)
    changes += fmt::format(" changes {{time_ms: {} route {{legs {{spline: './main'}}}}}}", i);
  EXPECT_THAT(ErrorOf(At(0).Move<Vec2>(Play("lift", changes))).message,
              HasSubstr("changes[256].route: an instance takes at most 256 switches"));
}

}  // namespace
}  // namespace curvecast
