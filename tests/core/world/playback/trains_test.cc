// Carriages, assets that wait to be played, and dollies, as a catalog plays them.

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class Trains : public Yard {
 protected:
  Trains() {
    PublishAt(0, "puts {name: 'rail' clock {}} " + Engine(10) +
                     MoverPut("y/a", "follows {mover: './engine' behind: 5}"));
    PublishAt(1'000, "puts {name: 'match' clock {}}");
  }

  static std::string Engine(double speed) {
    return MoverPut(
        "y/engine",
        fmt::format("spline: './main' clock: 'rail' from_distance: 20 speed: {}", speed));
  }

  // The server, a handle and a set must all give the same bits.
  double X(const std::string& name, double server_ms, const std::string& clock) {
    const std::string moment = "clock: '" + clock + "'";
    const double x = Where(name, server_ms, moment).position[0];
    MoverSet<Vec2> set(name);
    Must(set.Sample(At(server_ms, moment)));
    EXPECT_EQ(set.positions()[0][0], x);
    const auto request = Parse<v1::SampleRequest>(
        fmt::format("moment {{server_ms: {} {}}} queries {{target {{name: '{}'}} now: true}}",
                    server_ms, moment, name));
    EXPECT_EQ(Must(Sample(world_.history(), request)).results(0).samples().value(0), x);
    return x;
  }
};

TEST_F(Trains, ACarriageHasItsLeadersClockAndPhaseInEveryRun) {
  PublishAt(2'000, Engine(5));
  PublishAt(3'000, MoverPut("y/b", "follows {mover: './a' behind: 5}") +
                       " clock_operations {paused: true}");
  PublishAt(4'000, Engine(2));
  for (const auto& [clock, engine_x] : {std::pair("", 52), std::pair("match", 42)}) {
    EXPECT_NEAR(X("y/engine", 5'000, clock), engine_x, 1e-9);
    EXPECT_NEAR(X("y/a", 5'000, clock), engine_x - 5, 1e-9);
    EXPECT_NEAR(X("y/b", 5'000, clock), engine_x - 10, 1e-9);
    EXPECT_NEAR(X("y/b", 3'000, clock), engine_x - 17, 1e-9)
        << "coupled to a leader that has a phase";
  }
}

TEST_F(Trains, ARestartAndARollbackTakeTheWholeTrain) {
  const uint64_t slowed = PublishAt(2'000, Engine(5)).revision();
  PublishAt(3'000, "restart: true " + MainLine());
  EXPECT_NEAR(X("y/a", 3'000, ""), 30, 1e-9);
  EXPECT_NEAR(X("y/a", 3'000, "match"), 25, 1e-9);
  PublishAt(4'000, fmt::format("rollback {{revision: {}}}", slowed));
  EXPECT_NEAR(X("y/a", 4'000, ""), 45, 1e-9);
  EXPECT_NEAR(X("y/a", 4'000, "match"), 35, 1e-9);
}

TEST_F(Trains, AnUncoupledCarriageCarriesOnFromWhereItIs) {
  PublishAt(2'000, MoverPut("y/a", "spline: './main' clock: 'rail' speed: 1"));
  EXPECT_NEAR(X("y/a", 3'000, ""), 36, 1e-9);
}

TEST_F(Trains, OneThatWaitsToBePlayedRestsAndFiresNothing) {
  PublishAt(1'000, MoverPut("y/engine",
                            "spline: './main' from_marker: 'exit' speed: 10 wait_to_play: true") +
                       "puts {name: 'y/door' track {wait_to_play: true markers {name: 'creak'} "
                       "keys {value: 0} keys {time_ms: 100 value: 1}}}");
  EXPECT_EQ(X("y/engine", 4'000, ""), 40);
  EXPECT_EQ(X("y/a", 4'000, "match"), 35);
  EXPECT_EQ(Where("y/engine", 4'000).velocity, (Vec2{0, 0}));
  Handle door("y/door");
  EXPECT_EQ(Must(At(4'000).Value<double>(door)), 0);
  auto events =
      Parse<v1::EventsRequest>("prefix: 'y' targets {name: 'y/door'} from_ms: -9 to_ms: 99999");
  EXPECT_EQ(Must(At(4'000).Events(events)).events_size(), 0);
  *events.add_instances() = Must(At(4'000).Start("y/door"));
  EXPECT_EQ(Must(At(4'050).Value<double>(events.instances(0))), 0.5);
  EXPECT_EQ(Must(At(4'000).Events(events)).events_size(), 1);
}

TEST_F(Trains, ASampleByDistanceGivesTheTime) {
  const auto samples = Must(At(1'000).Sample(Parse<v1::SampleRequest>(
      "queries {target {name: 'y/a'} axis: DISTANCE at: [0, 15, 45, 500] columns: [TIME_MS]}")));
  EXPECT_THAT(samples.results(0).samples().time_ms(),
              testing::Pointwise(testing::DoubleNear(1e-9), {0, 0, 3000, 8000}));
}

class Dollies : public Yard {
 protected:
  Dollies() {
    PublishAt(0, Rails("f/rail", {"position: [0, 0, -10] channels {key: 'zoom' value: 1}",
                                  "position: [100, 0, -10] channels {key: 'zoom' value: 0.5}"}) +
                     Rails("f/road", {"position: [0, 0, 0]", "position: [100, 0, 0]"}) + Car(10) +
                     MoverPut("f/cart", "spline: './rail' speed: 20") +
                     "puts {name: 'f/lens' track {keys {value: 1} keys {time_ms: 4000 value: 2}}}");
  }

  static std::string Car(double speed) {
    return MoverPut("f/car", fmt::format("spline: './road' speed: {}", speed));
  }
  static std::string Dolly(const std::string& fields) {
    return "puts {name: 'f/dolly' dolly {" + fields + "}}";
  }

  Handle dolly_{"f/dolly"};
};

TEST_F(Dollies, OneStaysAbreastOfItsTargetThroughAnEdit) {
  PublishAt(0,
            Dolly("spline: './rail' look_at: './car' look_offset: [0, 10, 0] fov_channel: 'zoom'"));
  PublishAt(4'000, Car(5));
  const Shot shot = Must(At(6'000).Shoot(dolly_));
  const double half = std::sqrt(0.5);
  EXPECT_LT(Length(shot.position - Vec3{50, 0, -10}), 1e-9);
  EXPECT_LT(Length(Rotate(shot.orientation, Vec3{0, 0, 1}) - Vec3{0, half, half}), 1e-9);
  EXPECT_LT(Length(shot.up - Vec3{0, half, -half}), 1e-9);
  EXPECT_NEAR(shot.fov, 0.75, 1e-9);
  EXPECT_NEAR(Must(At(6'000).Shoot(dolly_, Vec3{7, 0, 3})).distance, 7, 1e-9);
}

TEST_F(Dollies, OneRidesAMoverWithALensTrack) {
  PublishAt(0, Dolly("mover: './cart' look_at_point: [20, -5, -10] fov_track: './lens'"));
  const Shot overhead = Must(At(1'000).Shoot(dolly_));
  EXPECT_EQ(overhead.direction, (Vec3{0, -1, 0}));
  EXPECT_LT(Length(overhead.up - Vec3{1, 0, 0}), 1e-9);
  EXPECT_NEAR(overhead.fov, 1.25, 1e-12);
  const v1::Instance cutscene = Must(At(9'000).Start("f/dolly"));
  EXPECT_EQ(Must(At(10'000).Shoot(cutscene)).position, overhead.position);
}

TEST_F(Dollies, BadOnesAreRefusedByField) {
  EXPECT_THAT(Refusal(Dolly("spline: './rail' fov: 60")), HasSubstr("fov: must be radians"));
  EXPECT_THAT(Refusal(Dolly("spline: 'y/main'")), HasSubstr("must have 3 dimensions"));
  EXPECT_THAT(Refusal(Dolly("spline: './rail' look_at: './road'")),
              HasSubstr("needs the mover or track"));
  EXPECT_THAT(Refusal(Dolly("spline: './road' fov_channel: 'zoom'")), HasSubstr("no channel"));
  EXPECT_THAT(Refusal(Dolly("look_at: './car'")), HasSubstr("a mover or a spline"));
}

}  // namespace
}  // namespace curvecast
