// How movers take corners: the leg that they face along, and their way round with a side offset.

#include <gtest/gtest.h>

#include <thread>

#include "curvecast/core/motion/internal/mover_batch.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/tests/core/motion/sample_paths.h"

namespace curvecast {
namespace {

template <typename T>
std::shared_ptr<const Path<T>> SharedPathOf(const SplineSpec<T>& spec,
                                            const PathDetails& details = {}) {
  return std::make_shared<const Path<T>>(Path<T>::Create(spec, details).value());
}

template <typename T>
Mover<T> MoverAlong(const SplineSpec<T>& spline, const MoverSpec& spec) {
  return Mover<T>::Create(SharedPathOf(spline), spec).value();
}

// Anticlockwise, with sides of 10. Its left is inside.
SplineSpec<Vec2> SquareOfTen(bool closed) {
  return Polyline<Vec2>({{0, 0}, {10, 0}, {10, 10}, {0, 10}}, closed);
}

std::shared_ptr<const Track<double>> ProgressThrough(const std::vector<Key<double>>& keys) {
  return std::make_shared<Track<double>>(Track<double>::Create(keys, Wrap::kClamp).value());
}

// The size of the worst jump. A step that stays long however often it is halved is one.
template <typename T>
double LargestJumpOf(const Mover<T>& mover, double from_ms, double to_ms, int steps) {
  double largest = 0;
  for (int step = 0; step < steps; ++step) {
    double early_ms = from_ms + (to_ms - from_ms) * step / steps;
    double late_ms = from_ms + (to_ms - from_ms) * (step + 1) / steps;
    T early = mover.At(early_ms).position;
    T late = mover.At(late_ms).position;
    for (int halving = 0; halving < 44 && Gap(early, late) > 1e-4; ++halving) {
      const double middle_ms = (early_ms + late_ms) / 2;
      const T middle = mover.At(middle_ms).position;
      const bool first_half = Gap(early, middle) > Gap(middle, late);
      (first_half ? late_ms : early_ms) = middle_ms;
      (first_half ? late : early) = middle;
    }
    if (!(Gap(early, late) <= largest)) largest = Gap(early, late);
  }
  return largest;
}

TEST(Cornering, WaitsAtATurnBesideItsOwnLeg) {
  const auto mover = MoverAlong(SquareOfTen(false), {.speed = 10,
                                                     .wrap = Wrap::kPingPong,
                                                     .stops = {{1, 1000}},
                                                     .to_distance = 10,
                                                     .side_offset = 1});
  for (const double time_ms : {999.999, 1000.0, 1200.0, 1800.0, 2000.0, 2000.001}) {
    EXPECT_LT(Gap(mover.At(time_ms).position, Vec2{10, 1}), 1e-4) << time_ms;
    EXPECT_EQ(mover.At(time_ms).direction, (Vec2{time_ms < 1500 ? 1.0 : -1.0, 0})) << time_ms;
  }
}

TEST(Cornering, KeepsToTheLegInsideItsRange) {
  const SplineSpec<Vec2> open = SquareOfTen(false);
  const SplineSpec<Vec2> ring = SquareOfTen(true);
  const auto doubled = Polyline<Vec2>({{0, 0}, {10, 0}, {10, 0}, {10, 0}, {10, 10}});
  const SplineSpec<Vec2> no_handles = {
      .kind = SplineKind::kCubic,
      .points = {{0, 0}, {0, 0}, {10, 0}, {10, 0}, {10, 0}, {10, 10}, {10, 10}}};
  const MoverSpec backs = {.speed = 10, .to_distance = 10, .reverse = true};
  const MoverSpec turns = {.speed = 10, .wrap = Wrap::kPingPong, .to_distance = 10};
  const struct {
    const char* promise;
    SplineSpec<Vec2> spline;
    MoverSpec spec;
    double time_ms;
    Vec2 position;
    Vec2 direction;
  } cases[] = {
      {"before a start in reverse", open, backs, -5, {10, 1}, {-1, 0}},
      {"at a start in reverse", open, backs, 0, {10, 1}, {-1, 0}},
      {"at the instant of a turn", open, turns, 1000, {10, 1}, {-1, 0}},
      {"on a repeated point", doubled, backs, -5, {10, 1}, {-1, 0}},
      {"between collapsed handles", no_handles, backs, -5, {10, 1}, {-1, 0}},
      {"at an end that is rounded up",
       open,
       {.speed = 10, .to_distance = 10 + 1e-12},
       5000,
       {10, 1},
       {1, 0}},
      {"at a start that is rounded down",
       open,
       {.speed = 10, .from_distance = 10 - 1e-12},
       -5,
       {9, 0},
       {0, 1}},
      {"at the end of a pass in reverse",
       open,
       {.speed = 10, .from_distance = 10, .reverse = true},
       5000,
       {9, 0},
       {0, -1}},
      {"in a wait before a loop starts again",
       open,
       {.speed = 10, .wrap = Wrap::kLoop, .stops = {{1, 500}}, .to_distance = 10},
       1200,
       {10, 1},
       {1, 0}},
      {"on a seam",
       ring,
       {.speed = 10, .from_distance = 30, .to_distance = 0, .reverse = true},
       -5,
       {1, 0},
       {0, 1}},
      {"past a seam",
       ring,
       {.speed = 10, .from_distance = 30, .to_distance = 10, .reverse = true},
       -5,
       {10, 1},
       {-1, 0}},
      {"a lap after a corner",
       ring,
       {.speed = 10, .from_distance = 10, .reverse = true},
       -5,
       {10, 1},
       {-1, 0}},
      {"where a progress track turns back",
       Polyline<Vec2>({{0, 0}, {10, 0}, {10, 10}}),
       {.progress = ProgressThrough({{0, 0}, {10, 1}, {20, 1}, {30, 0}}), .to_distance = 10},
       15,
       {10, 1},
       {1, 0}},
  };
  for (const auto& c : cases) {
    for (const Pace pace : {Pace::kEven, Pace::kParameter}) {
      MoverSpec spec = c.spec;
      spec.pace = pace;
      EXPECT_LT(Gap(MoverAlong(c.spline, spec).At(c.time_ms).direction, c.direction), 1e-9)
          << c.promise;
      spec.side_offset = 1;
      EXPECT_LT(Gap(MoverAlong(c.spline, spec).At(c.time_ms).position, c.position), 1e-9)
          << c.promise;
    }
  }
}

TEST(Cornering, TakesUpAndPaceFromTheLegInsideItsRange) {
  const auto ramp = Polyline<Vec3>({{0, 0, 0}, {10, 0, 0}, {13, 4, 0}});
  const MoverSample<Vec3> start =
      MoverAlong(
          ramp, {.duration_ms = 1000, .to_distance = 10, .reverse = true, .pace = Pace::kParameter})
          .At(0);
  EXPECT_LT(Gap(start.up, Vec3{0, 1, 0}), 1e-12);
  EXPECT_LT(Gap(start.velocity, Vec3{-10, 0, 0}), 1e-12);
}

TEST(Cornering, FacesTheWayOutWhileItWaitsInsideItsRange) {
  const auto mover = MoverAlong(SquareOfTen(false), {.speed = 10, .stops = {{1, 1000}}});
  EXPECT_EQ(mover.At(1500).direction, (Vec2{0, 1}));
}

TEST(Cornering, PassesACornerOnItsBisectorAndIsStraightTwoOffsetsAway) {
  const double r = std::sqrt(0.5);
  for (const double offset : {1.0, -1.0, 0.25}) {
    const auto mover = MoverAlong(SquareOfTen(false), {.speed = 1000, .side_offset = offset});
    const double reach = 2 * std::abs(offset);
    EXPECT_LT(Gap(mover.At(10 - reach).position, Vec2{10 - reach, offset}), 1e-12);
    EXPECT_LT(Gap(mover.At(10).position, Vec2{10 - r * offset, r * offset}), 1e-12);
    EXPECT_LT(Gap(mover.At(10 + reach).position, Vec2{10 - offset, reach}), 1e-12);
  }
}

TEST(Cornering, GoesRoundTheTipOfAReversal) {
  for (const double offset : {1.0, -1.0}) {
    const auto mover = MoverAlong(Polyline<Vec2>({{0, 0}, {10, 0}, {0, 0}}),
                                  {.speed = 1000, .side_offset = offset});
    EXPECT_LT(Gap(mover.At(10).position, Vec2{11, 0}), 1e-12) << offset;
  }
}

TEST(Cornering, HasNoJumpAtAnyAngleAndNeverBacksUp) {
  for (const double degrees : {0.01, 5.0, 45.0, 90.0, 135.0, 170.0, 179.0, 179.9999, 180.0}) {
    for (const double offset : {1.0, -1.0}) {
      SCOPED_TRACE(testing::Message() << degrees << " degrees, offset " << offset);
      const Vec2 out = {std::cos(degrees * kPi / 180), std::sin(degrees * kPi / 180)};
      const auto mover = MoverAlong(Polyline<Vec2>({{-10, 0}, {0, 0}, out * 10.0}),
                                    {.speed = 1000, .side_offset = offset});
      EXPECT_LT(LargestJumpOf(mover, 0, 20, 41), 1e-3);
      for (int step = 0; step < 100; ++step) {
        const MoverSample<Vec2> got = mover.At(step / 5.0);
        ASSERT_LT(Length(got.velocity), 2200) << step;
        ASSERT_GT(Dot(got.velocity, got.direction), 0) << step;
      }
    }
  }
}

// A mover that has no reason to jump: it loops only round the whole of a closed path.
MoverSpec RandomUnbrokenMover(std::mt19937_64& random, double length, bool closed) {
  MoverSpec spec = {.duration_ms = 1000, .wrap = Wrap::kPingPong, .reverse = random() % 2 == 0};
  spec.side_offset = std::exp(Between(random, -3, 1)) * (random() % 2 == 0 ? 1 : -1);
  if (random() % 3 == 0) spec.pace = Pace::kParameter;
  if (random() % 3 == 0) spec.ease = Ease::kBackInOut;
  if (random() % 3 == 0) spec.stops = {{1, 50}, {3, 50}};
  if (random() % 2 == 0) spec.from_distance = length * Between(random, 0, closed ? 1 : 0.5);
  if (closed && random() % 2 == 0) {
    spec.wrap = Wrap::kLoop;
  } else if (random() % 2 == 0) {
    spec.to_distance = length * Between(random, closed ? 0 : 0.5, 1);
  }
  return spec;
}

template <typename T>
void ExpectNoJumpsOnRandomPaths(int trials, bool on_grid) {
  std::mt19937_64 random(11);
  for (int trial = 0; trial < trials; ++trial) {
    const SplineKind kind = trial % 3 == 0 ? kAllSplineKinds[trial / 3 % 7] : SplineKind::kLinear;
    SplineSpec<T> spline = RandomSpec<T>(random, kind, trial % 2 == 1);
    for (T& point : spline.points) {
      for (int axis = 0; on_grid && axis < kDimensions<T>; ++axis) {
        point[axis] = static_cast<double>(random() % 3);
      }
    }
    PathDetails details = {.framing = static_cast<Framing>(random() % 3)};
    if (trial % 5 == 0) details.roll = {0.3, {}, -1};
    const auto path = SharedPathOf(spline, details);
    MoverSpec spec = RandomUnbrokenMover(random, path->spline().length(), spline.closed);
    if (trial % 4 < 2) spec.from_distance = path->spline().DistanceAt(path->UOfPoint(1));
    if (!spline.closed && spec.to_distance < spec.from_distance) spec.to_distance.reset();
    const auto mover = Mover<T>::Create(path, spec).value();
    EXPECT_LT(LargestJumpOf(mover, -20, 2400, 61), 1e-3) << trial;
  }
}

TEST(Cornering, HasNoJumpOnRandomPaths) {
  ExpectNoJumpsOnRandomPaths<Vec2>(200, false);
  ExpectNoJumpsOnRandomPaths<Vec3>(200, false);
}

// Points on a tiny grid are rich in repeats, reversals, cusps and vertical stretches.
TEST(Cornering, HasNoJumpOnDegeneratePaths) {
  ExpectNoJumpsOnRandomPaths<Vec2>(200, true);
  ExpectNoJumpsOnRandomPaths<Vec3>(200, true);
}

TEST(Cornering, HasNoJumpAmongHundredsOfCornersWithinItsOffset) {
  std::vector<Vec2> saw;
  saw.reserve(300);
  for (int i = 0; i < 300; ++i) saw.push_back({i * 0.01, i % 2 * 0.01});
  const auto mover = MoverAlong(Polyline(saw), {.duration_ms = 1000, .side_offset = 5});
  EXPECT_LT(LargestJumpOf(mover, 0, 1000, 601), 1e-3);
}

template <typename T>
void ExpectOffsetsAndVelocitiesOnPolylines() {
  std::mt19937_64 random(12);
  for (int trial = 0; trial < 60; ++trial) {
    const auto path = SharedPathOf(RandomSpec<T>(random, SplineKind::kLinear, trial % 2 == 1));
    const Spline<T>& spline = path->spline();
    const double offset = Between(random, -0.3, 0.3);
    const auto mover =
        Mover<T>::Create(path, {.speed = 1000, .wrap = Wrap::kLoop, .side_offset = offset}).value();
    for (int probe = 0; probe < 40; ++probe) {
      const double distance = Between(random, 0, spline.length());
      const MoverSample<T> got = mover.At(distance);
      const T centre = spline.AtDistance(distance);
      ASSERT_NEAR(Gap(got.position, centre), std::abs(offset), 1e-9) << trial;
      const T moved = mover.At(distance + 1e-7).position - mover.At(distance - 1e-7).position;
      ASSERT_LT(Gap(got.velocity / 1000.0, moved / 2e-7), 1e-4) << trial;
      const double clear = std::min(distance - spline.DistanceAt(std::floor(got.u)),
                                    spline.DistanceAt(std::ceil(got.u)) - distance);
      if (clear < 2 * std::abs(offset)) continue;
      ASSERT_EQ(got.position, spline.AtDistance(got.distance) + path->Left(got.u) * offset);
    }
  }
}

TEST(Cornering, KeepsItsOffsetAndReportsItsTrueVelocity) {
  ExpectOffsetsAndVelocitiesOnPolylines<Vec2>();
  ExpectOffsetsAndVelocitiesOnPolylines<Vec3>();
}

TEST(Cornering, GivesTheSameBitsInABatch) {
  const auto path = SharedPathOf(SquareOfTen(true));
  std::vector<Mover<Vec2>> movers;
  for (const double error : {0.0, 1e-12, -1e-12, 1e-8}) {
    for (const bool reverse : {false, true}) {
      const MoverSpec spec = {.duration_ms = 1000,
                              .wrap = Wrap::kPingPong,
                              .from_distance = 10 - error,
                              .to_distance = 20 + error,
                              .reverse = reverse};
      movers.push_back(Mover<Vec2>::Create(path, spec).value());
    }
  }
  std::vector<MoverBatch<Vec2>::Member> members;
  members.reserve(movers.size());
  for (const Mover<Vec2>& mover : movers) members.push_back({&mover, members.size()});
  const MoverBatch<Vec2> batch(members);
  std::vector<Vec2> velocities(movers.size());
  for (const double time_ms : {0.0, 1e-12, 500.0, 1000 - 1e-12, 1000.0, 1000 + 1e-12, 2000.0}) {
    batch.At(time_ms, std::vector<double>(batch.phase_count()), {.velocity = velocities});
    for (size_t row = 0; row < movers.size(); ++row) {
      EXPECT_TRUE(SameBits(velocities[row], movers[row].At(time_ms).velocity)) << time_ms;
      EXPECT_EQ(velocities[row][0], 0) << row << " at " << time_ms;
    }
  }
}

TEST(Cornering, LetsThreadsMakeMoversOnOnePath) {
  const auto path = SharedPathOf(SquareOfTen(false));
  const auto check = [&] {
    const auto mover = Mover<Vec2>::Create(path, {.speed = 1000, .side_offset = std::sqrt(2.0)});
    EXPECT_LT(Gap(mover->At(10).position, Vec2{9, 1}), 1e-12);
  };
  const std::jthread first(check);
  const std::jthread second(check);
}

}  // namespace
}  // namespace curvecast
