// Movers, instances and events across revisions.

#include <gmock/gmock.h>

#include "curvecast/core/world/queries/events.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/core/world/playback/lane.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Motion, ReshapingInTheHundredthLapKeepsTheLapAndTheFraction) {
  EXPECT_THAT(Changes(PublishAt(9925, Lane(200))), ElementsAre("STATE l/car", "CHANGED l/lane"));
  EXPECT_EQ(CarAt(9925).lap, 99);
  EXPECT_NEAR(CarAt(9925).position[0], 50, 1e-9);
  EXPECT_NEAR(CarAt(9935).position[0], 60, 1e-9);
  EXPECT_EQ(world_.timeline.newest()->Find("l/car")->stored().revision(), 1)
      << "its spec is the same";

  PublishAt(9935, Car("speed: 3000 wrap: LOOP"));
  EXPECT_NEAR(CarAt(9945).position[0], 90, 1e-9);
  PublishAt(9945, "rollback {revision: 1}");
  EXPECT_EQ(CarAt(9946).lap, 99);
  EXPECT_EQ(CarAt(9946).position[0], 46);
}

TEST_F(Motion, StopsAndWrapsCanChangeWithoutAJump) {
  double server_ms = 100;
  for (const char* fields :
       {"speed: 1000 wrap: LOOP stops {point: 1 wait_ms: 500}",
        "speed: 400 wrap: LOOP stops {point: 1 wait_ms: 90}",
        "speed: 400 wrap: PING_PONG stops {wait_ms: 30}", "speed: 70 wrap: PING_PONG"}) {
    server_ms += 25;
    const double before = CarAt(server_ms).position[0];
    PublishAt(server_ms, Car(fields));
    EXPECT_NEAR(CarAt(server_ms).position[0], before, 1e-9) << fields;
    EXPECT_GT(CarAt(server_ms).velocity[0], 0) << fields;
  }
}

TEST_F(Motion, ARestartOrANewStartClearsThePhase) {
  PublishAt(125, Lane(200));
  EXPECT_THAT(Changes(PublishAt(130, "restart: true" + Lane(200))), ElementsAre("STATE l/car"));
  EXPECT_NEAR(CarAt(130).position[0], 130, 1e-9);
  EXPECT_THAT(Changes(PublishAt(130, "restart: true" + Lane(200))), ElementsAre());
  PublishAt(140, Lane(50));
  PublishAt(150, Car("start_ms: 10 speed: 1000 wrap: LOOP"));
  EXPECT_NEAR(CarAt(150).position[0], 40, 1e-9);
}

TEST_F(Motion, AFinishedMoverStaysFinishedAndAWaitingOneWaits) {
  PublishAt(0, Car("speed: 1000"));
  PublishAt(150, Lane(1000));
  EXPECT_TRUE(CarAt(150).done);
  PublishAt(5000, Lane(300));
  EXPECT_EQ(world_.timeline.newest()->Find("l/car")->state().phase_ms(), 0);
  PublishAt(5000, Car("start_ms: 6000 speed: 1000"));
  PublishAt(5500, Lane(70));
  EXPECT_NEAR(CarAt(6010).position[0], 10, 1e-9);
}

TEST_F(Motion, AClockThatIsMadeWithTheEditPlaysItAsAuthored) {
  PublishAt(9925, "puts {name: 'match' clock {}}" + Lane(200));
  EXPECT_NEAR(Must(At(9930, "clock: 'match'").Move<Vec2>(car_)).position[0], 5, 1e-9);
  EXPECT_NEAR(Must(At(9930, "clock: 'main'").Move<Vec2>(car_)).position[0], 55, 1e-9);
}

TEST_F(Motion, ABlendGlidesAndASecondOneStartsWhereTheFirstWas) {
  const auto shifted = [](int y) {
    return Car(fmt::format("speed: 1000 wrap: LOOP side_offset: {}", y));
  };
  PublishAt(10, "blend_ms: 40" + shifted(8));
  EXPECT_NEAR(CarAt(10).position[1], 0, 1e-12);
  EXPECT_NEAR(CarAt(20).position[1], 8 * 0.15625, 1e-12);
  EXPECT_NEAR(CarAt(30).velocity[1], 8 * 1.5 / 0.04, 1e-9);
  EXPECT_EQ(CarAt(50).position[1], 8);
  const auto by_time = Parse<v1::SampleRequest>("queries {target {name: 'l/car'} at: 20}");
  EXPECT_THAT(Must(At(20).Sample(by_time)).results(0).samples().value(), ElementsAre(20, 8));

  PublishAt(30, "blend_ms: 20" + shifted(-4));
  EXPECT_NEAR(CarAt(30).position[1], 4, 1e-12);
  EXPECT_NEAR(CarAt(40).position[1], 0, 1e-12);

  PublishAt(33, Car("speed: 1000 wrap: LOOP side_offset: -4 exit_speed: 1"));
  EXPECT_NEAR(CarAt(40).position[1], 0, 1e-12) << "a plain edit lets it run on";

  Mirror joiner;
  Must(SendInPieces(Scope({"l/car"}).Everything(*world_.timeline.newest()), 35,
                    [&](const v1::WatchResponse& message) { return joiner.Feed(message); }));
  EXPECT_EQ(Must(Must(joiner.At(37.7)).Move<Vec2>(car_)).position, CarAt(37.7).position);
}

TEST_F(Motion, AFacingAndARotationBlendByTurning) {
  const auto spin = [](const char* q) {
    return fmt::format(" puts {{name: 'spin' track {{rotation: true keys {{value: [{}]}}}}}}", q);
  };
  PublishAt(0, spin("0, 0, 0, 1") + " puts " + Ramp("ramp", 1));
  PublishAt(10,
            "blend_ms: 20 puts {name: 'l/lane' spline {kind: LINEAR points {position: [0, 0]} "
            "points {position: [0, 100]}}}" +
                spin("0, 0, 1, 1") + " puts " + Ramp("ramp", 3));
  EXPECT_NEAR(CarAt(20).heading, kPi / 4, 1e-12);
  Handle turning("spin");
  EXPECT_LT(
      Length(Must(At(20).Value<Vec4>(turning)) - Vec4{0, 0, std::sin(kPi / 8), std::cos(kPi / 8)}),
      1e-12);
  Handle ramp("ramp");
  EXPECT_NEAR(Must(At(20).Value<double>(ramp)), 60 - 20 / 2.0, 1e-12);
}

TEST_F(Motion, AnEditThatBreaksAMoverIsRefused) {
  PublishAt(0, Car("speed: 1 side_offset: 1"));
  EXPECT_THAT(ErrorOf(world_.Publish("deletes: 'l/lane'")).message,
              HasSubstr("\"l/car\": mover.spline"));
  EXPECT_THAT(
      ErrorOf(world_.Publish(
                  "puts {name: 'l/lane' spline {points {position: 0} points {position: 1}}}"))
          .message,
      HasSubstr("\"l/car\": side_offset"));
  EXPECT_THAT(ErrorOf(world_.Publish("puts {name: 'm' mover {speed: 1}}")).message,
              HasSubstr("spline: must name"));
  EXPECT_THAT(ErrorOf(world_.Publish("blend_ms: -1")).message, HasSubstr("blend_ms"));
}

TEST_F(Motion, OneCallSamplesAPrefixAndInstances) {
  PublishAt(0, "puts " + Ramp("l/door", 2) +
                   " puts {name: 'l/van' mover {spline: 'l/lane' speed: 500}}"
                   " puts {name: 'far' mover {spline: 'l/lane' speed: 1}}");
  const auto scene = Must(At(40).SampleScene(Parse<v1::SampleSceneRequest>(R"(
      prefix: 'l' columns: [VALUE, VELOCITY, HEADING]
      instances {target {name: 'l/door'} start_ms: 30 rate: 0.5}
      instances {target {name: 'l/lane'}}
      instances {target {name: 'l/car'} start_ms: 35 rate: 2
                 transform {scale: 3 rotation: 1.5707963267948966 translation: [7, 1]}}
      instances {target {asset {mover {spline: 'l/lane' speed: 1000 from_distance: 50}}} start_ms: 39}
      instances {target {name: 'l/car'} transform {translation: 1}})")));
  const auto near = [](const std::vector<double>& want) {
    return testing::Pointwise(testing::DoubleNear(1e-9), want);
  };
  ASSERT_EQ(scene.groups_size(), 2);
  const v1::SampleGroup& movers = scene.groups(0);
  EXPECT_THAT(movers.names(), ElementsAre("l/car", "l/van"));
  EXPECT_THAT(movers.instances(), ElementsAre(2, 3));
  EXPECT_THAT(movers.samples().value(), near({40, 0, 20, 0, 7, 31, 51, 0}));
  EXPECT_THAT(movers.samples().velocity(), near({1000, 0, 500, 0, 0, 6000, 1000, 0}));
  EXPECT_THAT(movers.samples().heading(), near({0, 0, kPi / 2, 0}));
  EXPECT_THAT(scene.groups(1).samples().value(), near({10}));
  EXPECT_THAT(scene.groups(1).samples().heading(), ElementsAre());
  ASSERT_EQ(scene.problems_size(), 2);
  EXPECT_EQ(scene.problems(0).instance(), 1);
  EXPECT_THAT(scene.problems(1).problem().message(), HasSubstr("transform.translation"));
}

TEST_F(Motion, RebaseKeepsAnInstancesProgress) {
  PublishAt(0, "puts " + Ramp("door", 1));
  const auto lift = Parse<v1::Instance>("target {name: 'l/car'} start_ms: 1000 rate: 2");
  const auto door = Parse<v1::Instance>("target {name: 'door'} start_ms: 1109");
  const View before = At(1360);
  PublishAt(1365, Lane(400) +
                      " puts {name: 'door' track {keys {value: 0} keys {time_ms: 100 value: 8}}}");
  const View after = At(1365);
  const MoverSample<Vec2> moved = Must(after.Move<Vec2>(Must(Rebase(lift, before, after))));
  EXPECT_EQ(moved.lap, 7);
  EXPECT_NEAR(moved.position[0], 120, 1e-9);
  EXPECT_NEAR(Must(after.Value<double>(Must(Rebase(door, before, after)))), 2, 1e-9);
  EXPECT_EQ(Must(Rebase(lift, after, after)).phase_ms(), 0);
}

TEST_F(Motion, AWindowOfServerTimeFollowsEachRevisionAndClock) {
  PublishAt(175, Lane(200));                          // Three quarters through its second lap.
  PublishAt(400, "clock_operations {paused: true}");  // At 175 of 200.
  PublishAt(500, "clock_operations {paused: false rate: 5}");
  PublishAt(530, "clock_operations {seek_ms: 1e6 rate: 1}");  // As authored again, at 0.
  const auto want = ElementsAre("half 50", "half 150", "half 325", "half 525", "half 630");
  EXPECT_THAT(Must(Fired("prefix: 'l' server_time: true to_ms: 700")), want);
  std::vector<std::string> ticked;
  for (int tick_ms = 0; tick_ms < 700; tick_ms += 25) {
    for (auto& event :
         Must(Fired(fmt::format("targets {{name: 'l/car'}} server_time: true from_ms: {} to_ms: {}",
                                tick_ms, tick_ms + 25)))) {
      ticked.push_back(event);
    }
  }
  EXPECT_THAT(ticked, want);
}

TEST_F(Motion, EventsOfManyAssetsComeInOrder) {
  PublishAt(0,
            "puts {name: 'l/walk' frame_track {wrap: LOOP strip {count: 4 frame_ms: 10} markers "
            "{name: 'step'}}}");
  EXPECT_THAT(Must(Fired("prefix: 'l' targets {name: 'l/car'} to_ms: 80")),
              ElementsAre("step 40", "half 50", "step 80"));
  EXPECT_THAT(Must(Fired("instances {target {name: 'l/walk'} start_ms: 7 rate: 2} from_ms: 7 "
                         "to_ms: 30 include_from: true")),
              ElementsAre("step 7", "step 27"));
  PublishAt(100, "puts {name: 'match' clock {}}");
  EXPECT_THAT(Must(Fired("instances {target {name: 'l/walk'} clock: 'match' start_ms: 90} "
                         "server_time: true to_ms: 240")),
              ElementsAre("step 190", "step 230"));
  EXPECT_EQ(ErrorOf(Fired("targets {name: 'l/walk'} to_ms: 1e14")).code,
            ErrorCode::kResourceExhausted);
  EXPECT_THAT(ErrorOf(Fired("from_ms: 2 to_ms: 1")).message, HasSubstr("to_ms"));
  EXPECT_THAT(
      ErrorOf(
          world_.Publish("puts {name: 't' track {keys {value: 0} markers {name: 'm' time_ms: 1}}}"))
          .message,
      HasSubstr("markers[0].time_ms"));
}

TEST_F(Motion, ATargetThatCannotBePlayedHasItsOwnProblem) {
  for (const char* window : {"to_ms: 60", "server_time: true to_ms: 60"}) {
    const auto fired = Must(Events(
        world_.history(),
        Parse<v1::EventsRequest>(
            std::string("targets {name: 'typo'} targets {name: 'l/car'} targets {name: 'l/lane'} "
                        "instances {target {name: 'l/car'} clock: 'none'} ") +
            window)));
    ASSERT_EQ(fired.events_size(), 1);
    EXPECT_EQ(fired.events(0).time_ms(), 50);
    ASSERT_EQ(fired.problems_size(), 3);
    EXPECT_TRUE(fired.problems(0).has_target());
    EXPECT_EQ(fired.problems(0).problem().code(), static_cast<int>(ErrorCode::kNotFound));
    EXPECT_EQ(fired.problems(1).target(), 2);
    EXPECT_THAT(fired.problems(1).problem().message(), HasSubstr("does not change with time"));
    EXPECT_TRUE(fired.problems(2).has_instance());
  }
}

}  // namespace
}  // namespace curvecast
