#include <gmock/gmock.h>

#include <random>

#include "curvecast/core/motion/internal/mover_batch.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using Road = std::shared_ptr<const Path<Vec2>>;

Road RoadOf(const SplineSpec<Vec2>& spec, const PathDetails& details = {}) {
  return std::make_shared<Path<Vec2>>(Path<Vec2>::Create(spec, details).value());
}

Road Straights(std::vector<Vec2> points, const PathDetails& details = {}) {
  return RoadOf({.kind = SplineKind::kLinear, .points = std::move(points)}, details);
}

Road RandomRoad(int seed, bool closed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> unit(0, 1);
  SplineSpec<Vec2> spec{.closed = closed};
  PathDetails details{.channels = {{"limit", {}, seed % 2 == 0}}};
  for (int i = 0; i < 9; ++i) {
    spec.points.push_back({400 * unit(random), 400 * unit(random)});
    details.channels[0].values.emplace_back(10 + 60 * unit(random));
  }
  return RoadOf(spec, details);
}

const Drive kCar = {.top_speed = 50, .acceleration = 10, .braking = 20};

// The textbook solver, on a fine even grid. Curvature comes from the turn between its cells.
double GridTimeMs(const Path<Vec2>& road, const Drive& drive, bool flying) {
  constexpr int kCells = 100'000;
  const Spline<Vec2>& spline = road.spline();
  const double step = spline.length() / kCells;
  std::vector<double> squares(kCells + 1);
  for (int i = 0; i <= kCells; ++i) {
    const double turn = Length(spline.DirectionAtDistance((i + 0.5) * step) -
                               spline.DirectionAtDistance((i - 0.5) * step));
    const double limit = road.Channel(0, spline.UAt(i * step)).value_or(0);
    squares[i] = std::min({drive.top_speed * drive.top_speed, limit * limit,
                           drive.cornering.value_or(0) * step / turn});
  }
  if (!flying) squares.front() = squares.back() = 0;
  for (int lap = 0; lap < 2; ++lap) {
    for (int i = 1; i <= kCells; ++i)
      squares[i] = std::min(squares[i], squares[i - 1] + 2 * drive.acceleration * step);
    squares.front() = std::min(squares.front(), squares.back());
    for (int i = kCells - 1; i >= 0; --i)
      squares[i] = std::min(squares[i], squares[i + 1] + 2 * drive.braking.value_or(0) * step);
    squares.back() = std::min(squares.front(), squares.back());
  }
  double time_ms = 0;
  for (int i = 0; i < kCells; ++i)
    time_ms += 2000 * step / (std::sqrt(squares[i]) + std::sqrt(squares[i + 1]));
  return time_ms;
}

TEST(Drive, IsWithinATenthOfAPercentOfTheOptimumAndKeepsItsLimits) {
  Drive drive = kCar;
  drive.cornering = 12;
  drive.limit = "limit";
  for (int seed = 0; seed < 12; ++seed) {
    const bool flying = seed % 3 == 0;
    const Road road = RandomRoad(seed, flying);
    const auto car = Mover<Vec2>::Create(road, {.drive = drive, .wrap = Wrap::kLoop}).value();
    EXPECT_NEAR(car.duration_ms() / GridTimeMs(*road, drive, flying), 1, 1e-3) << seed;
    constexpr int kSteps = 3'000;
    const double step_s = car.duration_ms() / kSteps / 1000;
    for (int i = 0; i < (flying ? 2 * kSteps : kSteps - 1); ++i) {
      const auto now = car.At(i * step_s * 1000);
      const auto next = car.At((i + 1) * step_s * 1000);
      const double speed = Length(now.velocity);
      const double gain = (Length(next.velocity) - speed) / step_s;
      ASSERT_THAT(gain, testing::AllOf(testing::Le(10 + 1e-6), testing::Ge(-20 - 1e-6))) << seed;
      ASSERT_LE(speed * speed * std::abs(road->Curvature(now.u)), 12 * 1.005) << seed;
      ASSERT_LE(speed, road->Channel(0, now.u).value_or(0) * 1.002) << seed;
      ASSERT_NEAR(next.travelled - now.travelled, speed * step_s, 10 * step_s * step_s + 1e-9);
    }
  }
}

TEST(Drive, ComesToRestAtASharpCornerOnlyIfBendsSlowIt) {
  const Road road = Straights({{0, 0}, {1000, 0}, {1000, 1000}});
  EXPECT_NEAR(Mover<Vec2>::Create(road, {.drive = kCar})->duration_ms(), 43'750, 1e-6);
  Drive careful = kCar;
  careful.cornering = 5;
  EXPECT_NEAR(Mover<Vec2>::Create(road, {.drive = careful})->duration_ms(), 2 * 23'750, 1e-6);
}

TEST(Drive, ComesToRestAtACusp) {
  Drive careful = kCar;
  careful.cornering = 1e9;
  // It goes out along +X to 1,000, and straight back.
  const Road road = RoadOf({.kind = SplineKind::kQuadratic, .points = {{0, 0}, {2000, 0}, {0, 0}}});
  EXPECT_NEAR(Mover<Vec2>::Create(road, {.drive = careful})->duration_ms(), 2 * 23'750, 1);
}

TEST(Drive, HasSlowedByTheTimeThatASteppedLimitBegins) {
  Drive drive = kCar;
  drive.limit = "limit";
  const Road road =
      Straights({{0, 0}, {500, 0}, {1000, 0}}, {.channels = {{"limit", {99, 10}, true}}});
  const auto car = Mover<Vec2>::Create(road, {.drive = drive}).value();
  // 5 s to 125, then 315 at 50, 2 s of braking, 497.5 at 10, and half a second more.
  EXPECT_NEAR(car.duration_ms(), 5000 + 6300 + 2000 + 49'750 + 500, 1e-3);
  EXPECT_NEAR(car.At(13'300).position[0], 500, 1e-6);
}

TEST(Drive, AcceleratesAndBrakesTheSameWayOnTheWayBack) {
  Drive drive = kCar;
  drive.limit = "limit";
  const Road road =
      Straights({{0, 0}, {500, 0}, {1000, 0}}, {.channels = {{"limit", {99, 10}, true}}});
  const auto shuttle = Mover<Vec2>::Create(road, {.drive = drive,
                                                  .wrap = Wrap::kPingPong,
                                                  .repeat = 3,
                                                  .stops = {{2, 1000}},
                                                  .markers = {{.point = 1}, {.point = 2}}})
                           .value();
  constexpr double kOutMs = 63'550;
  // 1 s to 10, 495 at 10, 4 s to 50 in 120, then 317.5 at 50, and 2.5 s of braking.
  constexpr double kBackMs = 1000 + 49'500 + 4000 + 6350 + 2500;
  EXPECT_NEAR(shuttle.At(kOutMs + 1000 + 500).velocity[0], -5, 1e-4);
  EXPECT_NEAR(shuttle.At(kOutMs + 1000 + kBackMs - 500).velocity[0], -10, 1e-4);
  EXPECT_NEAR(shuttle.At(kOutMs + 1000 + kBackMs + 500).velocity[0], 5, 1e-4);
  EXPECT_EQ(shuttle.At(kOutMs + 1000 + kBackMs + 500).lap, 2);
  const double end_ms = 2 * kOutMs + 1500 + kBackMs;
  EXPECT_FALSE(shuttle.At(end_ms - 1).done);
  EXPECT_TRUE(shuttle.At(end_ms + 1).done);
  std::vector<Firing> fired;
  ASSERT_TRUE(shuttle.events().Collect({0, 1e6}, 99, fired));
  const double again_ms = kOutMs + 1000 + kBackMs;
  const double want_ms[] = {13'300, kOutMs, kOutMs + 1000 + 50'500, again_ms + 13'300,
                            again_ms + kOutMs};
  ASSERT_EQ(fired.size(), std::size(want_ms));
  for (size_t i = 0; i < fired.size(); ++i) EXPECT_NEAR(fired[i].time_ms, want_ms[i], 1e-2);
}

TEST(Drive, NamesALimitThatIsNotPositive) {
  const Road road = Straights({{0, 0}, {9, 0}}, {.channels = {{"limit", {5, 0}}}});
  const struct {
    Drive drive;
    const char* want;
  } cases[] = {{{0, 1}, "drive.top_speed"},
               {{1, -1}, "drive.acceleration"},
               {{1, 1, 0}, "drive.braking"},
               {{1, 1, 1, NAN}, "drive.cornering"},
               {{1, 1, 1, 1, "limit"}, "must be positive everywhere, got 0"},
               {{1, 1, 1, 1, "limt"}, "no channel \"limt\""}};
  for (const auto& c : cases)
    EXPECT_THAT(Mover<Vec2>::Create(road, {.drive = c.drive}).error().message, HasSubstr(c.want));
}

TEST(Carriage, KeepsItsDistanceWhateverTheLeadersTiming) {
  const Road ring = RandomRoad(1, /*closed=*/true);
  const double lap = ring->spline().length();
  const MoverSpec leaders[] = {
      {.speed = 90, .ease = Ease::kBackInOut, .wrap = Wrap::kPingPong, .stops = {{3, 900}}},
      {.speed = 90, .wrap = Wrap::kLoop, .reverse = true, .pace = Pace::kParameter},
      {.drive = kCar, .wrap = Wrap::kLoop, .stops = {{3, 900}}, .from_distance = -30}};
  for (const MoverSpec& spec : leaders) {
    const auto engine = Mover<Vec2>::Create(ring, spec).value();
    const auto second = engine.Carriage({15})->Carriage({25, 0, 0, {{.point = 5}}}).value();
    for (int time_ms = -500; time_ms < 120'000; time_ms += 377) {
      const auto ahead = engine.At(time_ms);
      const auto behind = second.At(time_ms);
      const double gap = (ahead.distance - behind.distance) * (spec.reverse ? -1 : 1);
      ASSERT_NEAR(gap < 0 ? gap + lap : gap, 40, 1e-8);
      ASSERT_NEAR(ahead.travelled - behind.travelled, 40, 1e-8);
      ASSERT_NEAR(Length(ahead.velocity), Length(behind.velocity), 1e-8);
    }
    std::vector<Firing> fired;
    ASSERT_TRUE(second.events().Collect({0, 120'000}, 99, fired));
    EXPECT_GE(fired.size(), 2);
    for (const Firing& firing : fired)
      EXPECT_LT(Length(second.At(firing.time_ms).position - ring->spline().At(5)), 1e-6);
  }
}

TEST(Carriage, StandsStillAtTheEndOfAnOpenPath) {
  const auto wagon =
      Mover<Vec2>::Create(Straights({{0, 0}, {100, 0}}), {.speed = 10})->Carriage({15}).value();
  EXPECT_EQ(wagon.At(1000).position, (Vec2{0, 0}));
  EXPECT_EQ(wagon.At(1000).velocity, (Vec2{0, 0}));
  EXPECT_NEAR(wagon.At(2000).position[0], 5, 1e-12);
}

TEST(Travelled, RanksAGridThatStraddlesTheLine) {
  const Road square = RoadOf({.kind = SplineKind::kLinear,
                              .closed = true,
                              .points = {{0, 0}, {25, 0}, {25, 25}, {0, 25}}});
  for (const double grid : {4.0, -8.0, 92.0}) {
    for (const bool reverse : {false, true}) {
      const auto car =
          Mover<Vec2>::Create(
              square, {.speed = 10, .wrap = Wrap::kLoop, .from_distance = grid, .reverse = reverse})
              .value();
      for (const double seconds : {0.0, 0.5, 1.0, 10.0, 37.0})
        EXPECT_NEAR(car.At(seconds * 1000).travelled, (reverse ? -grid : grid) + 10 * seconds,
                    1e-9);
    }
  }
}

TEST(MoverBatch, GivesTheBitsOfSingleCallsForDriversAndCarriages) {
  std::vector<Mover<Vec2>> movers;
  for (const bool closed : {true, false}) {
    const Road road = RandomRoad(2, closed);
    for (int i = 0; i < 30; ++i) {
      MoverSpec spec = {
          .start_ms = -999.0 * i, .wrap = static_cast<Wrap>(i % 3), .reverse = i % 4 == 0};
      if (i % 2 == 0) spec.drive = kCar;
      if (i % 2 == 1) spec.speed = 60;
      if (i % 5 == 0) spec.stops = {{4, 3000}};
      movers.push_back(Mover<Vec2>::Create(road, spec).value());
      movers.push_back(movers.back().Carriage({9.0 * (i - 5)}).value());
    }
  }
  std::vector<MoverBatch<Vec2>::Member> members;
  members.reserve(movers.size());
  for (const Mover<Vec2>& mover : movers) members.push_back({&mover, members.size()});
  const MoverBatch<Vec2> batch(members);
  std::vector<Vec2> positions(movers.size());
  std::vector<Vec2> velocities(movers.size());
  std::vector<Vec2> directions(movers.size());
  for (int time_ms = 0; time_ms < 90'000; time_ms += 613) {
    batch.At(time_ms, std::vector<double>(batch.phase_count()),
             {positions, velocities, directions});
    for (size_t i = 0; i < movers.size(); ++i) {
      const auto alone = movers[i].At(time_ms);
      ASSERT_EQ(positions[i], alone.position);
      ASSERT_EQ(velocities[i], alone.velocity);
      ASSERT_EQ(directions[i], alone.direction);
    }
  }
}

}  // namespace
}  // namespace curvecast
