// The default framing, on paths that go over the top and on those that only seem to.

#include <gtest/gtest.h>

#include "curvecast/tests/core/motion/sample_paths.h"

namespace curvecast {
namespace {

constexpr Vec3 kSkyward = {0, 1, 0};
constexpr Vec3 kGroundward = {0, -1, 0};

PathDetails AlwaysLevel() { return {.framing = Framing::kNeverInverted}; }

// A circle of radius 10 in the YZ plane, that starts `first_angle` on from its lowest point.
SplineSpec<Vec3> StandingCircle(double first_angle) {
  constexpr int kArcs = 32;
  const double handle = 4.0 / 3 * std::tan(kPi / (2 * kArcs));
  const auto point = [&](int i, double along) {
    const double angle = first_angle + 2 * kPi * i / kArcs;
    const Vec3 outward = {0, -std::cos(angle), std::sin(angle)};
    return (outward + Vec3{0, std::sin(angle), std::cos(angle)} * along) * 10.0;
  };
  SplineSpec<Vec3> circle = {.kind = SplineKind::kCubic, .closed = true};
  for (int i = 0; i < kArcs; ++i) {
    circle.points.insert(circle.points.end(),
                         {point(i, 0), point(i, handle), point(i + 1, -handle)});
  }
  return circle;
}

// A level run-in, loops of radius 1 that drift along X at `skew_degrees`, and a level run-out.
SplineSpec<Vec3> CoasterLoops(int loops, double skew_degrees) {
  const double drift = std::tan(skew_degrees * kPi / 180);
  SplineSpec<Vec3> ride = {.points = {{-drift, 0, -1}}};
  for (int i = 0; i <= 24 * loops; ++i) {
    const double angle = i * kPi / 12;
    ride.points.push_back({drift * angle, 1 - std::cos(angle), std::sin(angle)});
  }
  ride.points.push_back(ride.points.back() + Vec3{drift, 0, 1});
  return ride;
}

// The most that `up` moves in one of many steps, the one across a seam included.
double LargestStepOfUp(const Path<Vec3>& path) {
  constexpr int kSteps = 2000;
  const auto up_at = [&](int step) {
    return path.Up(path.spline().UAt(path.spline().length() * step / kSteps));
  };
  double largest = 0;
  for (int step = -1; step <= kSteps; ++step) {
    largest = std::max(largest, Gap(up_at(step), up_at(step + 1)));
  }
  return largest;
}

TEST(Inversions, LoopsTheLoop) {
  const Path<Vec3> path = PathOf(StandingCircle(0));
  const auto up_at = [&](double fraction) {
    return path.Up(path.spline().UAt(path.spline().DistanceOfFraction(fraction)));
  };
  EXPECT_LT(Gap(up_at(0), kSkyward), 1e-4);
  EXPECT_LT(Gap(up_at(0.3), Vec3{0, -0.30901699437494734, -0.9510565162951536}), 1e-4);
  EXPECT_LT(Gap(up_at(0.5), kGroundward), 1e-4);
}

TEST(Inversions, FacesTheCentreOfACircleWhereverItsSeamIs) {
  for (const double degrees : {0, 45, 75, 90, 100, 180, 265, 270}) {
    const Path<Vec3> path = PathOf(StandingCircle(degrees * kPi / 180));
    for (int i = 0; i <= 128; ++i) {
      const double u = i / 4.0;
      ASSERT_LT(Gap(path.Up(u), path.spline().At(u) / -10.0), 1e-5) << degrees << " at " << u;
    }
  }
}

TEST(Inversions, ComesOutOfSkewedLoopsUpright) {
  for (const int loops : {1, 2, 3}) {
    for (const double skew_degrees : {0.0, 0.01, 2.0, -5.0, 9.0}) {
      SCOPED_TRACE(testing::Message() << loops << " loops at " << skew_degrees);
      const Path<Vec3> path = PathOf(CoasterLoops(loops, skew_degrees));
      for (int loop = 0; loop < loops; ++loop) {
        EXPECT_LT(Gap(path.Up(24 * loop + 13), kGroundward), 1e-9);
      }
      EXPECT_LT(Gap(path.Up(path.spline().segment_count()), kSkyward), 1e-9);
      EXPECT_LT(LargestStepOfUp(path), 0.03);
    }
  }
}

TEST(Inversions, EndsUpsideDownOnlyAfterGoingOverTheTop) {
  const auto through = [](std::vector<Vec3> points) {
    points.insert(points.begin(), {{-5, 0, 0}, {0, 0, 0}});
    return Polyline(std::move(points));
  };
  const struct {
    const char* promise;
    SplineSpec<Vec3> spline;
    bool inverted;
  } cases[] = {
      {"up a wall and back", through({{0, 9, 0}, {-5, 9, 0}}), true},
      {"down a wall and back", through({{0, -9, 0}, {-5, -9, 0}}), true},
      {"a wall at 82 degrees", through({{1.26, 9, 0}, {-5, 9, 0}}), true},
      {"repeated points", through({{0, 4, 0}, {0, 4, 0}, {0, 9, 0}, {0, 9, 0}, {-5, 9, 0}}), true},
      {"half a hexagon", through({{1, 1.7, 0}, {0, 3.4, 0}, {-5, 3.4, 0}}), true},
      {"a square loop", through({{0, 9, 0}, {-3, 9, 0}, {-3, 1, 0}, {5, 1, 0}}), false},
      {"up a wall and on", through({{0, 9, 0}, {5, 9, 0}}), false},
      {"up a wall and off the side", through({{0, 9, 0}, {0, 9, 5}}), false},
      {"an overhang that comes back", through({{-1, 9, 0}, {5, 9, 0}}), false},
      {"a road at 70 degrees", through({{3.3, 9, 0}, {-5, 9, 0}}), false},
      {"switchbacks", through({{-5, 1, 0}, {0, 2, 0}, {-5, 3, 0}, {-9, 3, 0}}), false},
      {"a level reversal", through({{-5, 0, 0}}), false},
  };
  for (const auto& c : cases) {
    const auto end = static_cast<double>(c.spline.points.size() - 1);
    EXPECT_LT(Gap(PathOf(c.spline).Up(end), c.inverted ? kGroundward : kSkyward), 1e-12)
        << c.promise;
    EXPECT_LT(Gap(PathOf(c.spline, AlwaysLevel()).Up(end), kSkyward), 1e-12) << c.promise;
  }
}

TEST(Inversions, LeavesSteepRoadsLevelBitForBit) {
  std::vector<SplineSpec<Vec3>> roads = {CoasterLoops(1, 15), CoasterLoops(2, -30)};
  for (const double degrees : {30, 60, 75, 85}) {
    SplineSpec<Vec3>& spiral = roads.emplace_back();
    for (int i = 0; i < 36; ++i) {
      const double angle = i * kPi / 6;
      const double height = angle * std::tan(degrees * kPi / 180);
      spiral.points.push_back({std::cos(angle), height, std::sin(angle)});
    }
  }
  for (const SplineSpec<Vec3>& road : roads) {
    const Path<Vec3> path = PathOf(road);
    const Path<Vec3> level = PathOf(road, AlwaysLevel());
    for (int i = 0; i <= 7 * path.spline().segment_count(); ++i) {
      ASSERT_NEAR(path.Left(i / 7.0)[1], 0, 1e-12);
      ASSERT_GT(path.Up(i / 7.0)[1], 0);
      ASSERT_TRUE(SameBits(path.Up(i / 7.0), level.Up(i / 7.0)));
    }
  }
}

TEST(Inversions, RollsUprightAgainOnACircuitWithHalfALoop) {
  // Up through half a loop, then round a wide, falling bend to the start.
  std::vector<Vec3> points = {{0, 0, -20},   {0, 0, -10},  {0, 0, 0},    {0, 1.5, 3.5}, {0, 5, 5},
                              {0, 8.5, 3.5}, {0, 10, 0},   {0, 10, -10}, {0, 10, -20},  {8, 8, -35},
                              {8, 5, -50},   {-8, 2, -50}, {-6, 0, -33}};
  for (size_t first = 0; first < points.size(); ++first) {
    const Path<Vec3> path = PathOf<Vec3>({.closed = true, .points = points});
    const auto up_at = [&](size_t point) {
      return path.Up(path.UOfPoint((point + points.size() - first) % points.size()));
    };
    EXPECT_GT(up_at(1)[1], 0.99) << first;
    EXPECT_LT(up_at(6)[1], -0.9) << first;
    EXPECT_LT(LargestStepOfUp(path), 0.05) << first;
    std::rotate(points.begin(), points.begin() + 1, points.end());
  }
}

TEST(Inversions, KeepsOneLeftOnAnySmoothCurveInAVerticalPlane) {
  std::mt19937_64 random(21);
  for (int trial = 0; trial < 800; ++trial) {
    const SplineKind kind = trial % 4 < 2 ? SplineKind::kCatmullRom : SplineKind::kBSpline;
    SplineSpec<Vec3> spec = RandomSpec<Vec3>(random, kind, trial % 2 == 1);
    const double heading = Between(random, 0, 2 * kPi);
    for (Vec3& point : spec.points) {
      point = {point[0] * std::cos(heading), point[1], point[0] * std::sin(heading)};
    }
    const Path<Vec3> path = PathOf(spec);
    for (int i = 0; i <= 200; ++i) {
      ASSERT_LT(Gap(path.Left(path.spline().UOfFraction(i / 200.0)), path.Left(0)), 1e-6)
          << trial << " at " << i;
    }
  }
}

TEST(Inversions, DoesNotFlipInTheSlightestOverhang) {
  for (const double lean : {0.5, 0.005}) {
    for (const double overhang : {1e-3, 1e-6}) {
      // Its velocity along X is in proportion to (t - 0.3)^2 - overhang.
      const auto along_x = [&](double t) { return lean * ((t - 0.3) * (t - 0.3) - overhang); };
      const double run = lean * (0.37 / 3 - overhang);
      const Path<Vec3> path = PathOf<Vec3>({.kind = SplineKind::kHermite,
                                            .points = {Vec3{}, {run, 1, 0}},
                                            .tangents = {{along_x(0), 1, 0}, {along_x(1), 1, 0}}});
      for (const double u : {0.0, 0.3, 1.0}) {
        EXPECT_LT(Gap(path.Left(u), Vec3{0, 0, -1}), 1e-9) << lean << " " << overhang << " " << u;
      }
    }
  }
}

TEST(Inversions, TakesRollOnTop) {
  const Path<Vec3> path = PathOf(StandingCircle(0), {.roll = {kPi}});
  EXPECT_LT(Gap(path.Up(0), kGroundward), 1e-12);
  EXPECT_LT(Gap(path.Up(16), kSkyward), 1e-12);
}

}  // namespace
}  // namespace curvecast
