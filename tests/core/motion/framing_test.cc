#include <gtest/gtest.h>

#include "curvecast/tests/core/motion/sample_paths.h"

namespace curvecast {
namespace {

constexpr Vec3 kX = {1, 0, 0};
constexpr Vec3 kY = {0, 1, 0};
constexpr Vec3 kZ = {0, 0, 1};
constexpr Vec3 kMinusX = {-1, 0, 0};
constexpr Vec3 kMinusY = {0, -1, 0};
constexpr Vec3 kMinusZ = {0, 0, -1};

Path<Vec3> Twistless(const SplineSpec<Vec3>& spec) {
  return PathOf(spec, {.framing = Framing::kMinimalTwist});
}

// Rodrigues' formula.
Vec3 TurnedAbout(const Vec3& axis, double angle, const Vec3& v) {
  return v * std::cos(angle) + Cross(axis, v) * std::sin(angle) +
         axis * (Dot(axis, v) * (1 - std::cos(angle)));
}

// `up` carried from `u0` to `u1` in steps so small that each may take the smallest rotation.
Vec3 CarriedInSteps(const Spline<Vec3>& spline, Vec3 up, double u0, double u1) {
  const Vec3 from = spline.Direction(u0);
  const Vec3 to = spline.Direction(u1);
  const double middle = (u0 + u1) / 2;
  if ((Gap(from, to) > 1e-3 || u1 - u0 > 1e-3) && u1 - u0 > 1e-13) {
    return CarriedInSteps(spline, CarriedInSteps(spline, up, u0, middle), middle, u1);
  }
  const Vec3 axis = Cross(from, to);
  if (Length(axis) == 0) return up;
  return TurnedAbout(axis / Length(axis), std::atan2(Length(axis), Dot(from, to)), up);
}

void ExpectFollowsSmallSteps(const SplineSpec<Vec3>& spec) {
  constexpr int kPlaces = 23;
  const Path<Vec3> path = Twistless(spec);
  const Spline<Vec3>& spline = path.spline();
  const auto u_of = [&](int i) { return spline.UOfFraction(static_cast<double>(i) / kPlaces); };
  std::vector<Vec3> carried = {PathOf(spec).Up(0)};
  for (int i = 1; i <= kPlaces; ++i) {
    carried.push_back(CarriedInSteps(spline, carried.back(), u_of(i - 1), u_of(i)));
  }
  double mismatch = 0;
  if (spec.closed) {
    const double end = spline.segment_count();
    const Vec3 arrived = CarriedInSteps(spline, carried.back(), end, end + 1e-14);
    mismatch =
        std::atan2(Dot(Cross(arrived, carried[0]), spline.Direction(0)), Dot(arrived, carried[0]));
  }
  for (int i = 0; i <= kPlaces; ++i) {
    const double u = u_of(i);
    const double angle = mismatch * spline.DistanceAt(u) / spline.length();
    EXPECT_LT(Gap(path.Up(u), TurnedAbout(spline.Direction(u), angle, carried[i])), 1e-6) << u;
  }
}

TEST(MinimalTwist, MatchesManySmallRotationsForEveryKind) {
  std::mt19937_64 random(1);
  for (const SplineKind kind : kAllSplineKinds) {
    for (const bool closed : {false, true}) {
      SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << " closed " << closed);
      ExpectFollowsSmallSteps(RandomSpec<Vec3>(random, kind, closed));
    }
  }
}

TEST(MinimalTwist, MatchesManySmallRotationsAtDegree31) {
  std::mt19937_64 random(2);
  ExpectFollowsSmallSteps(RandomSpec<Vec3>(random, SplineKind::kBezier, false, 32));
}

TEST(MinimalTwist, FollowsCollapsedAndTinyHandles) {
  for (const double handle : {0.0, 1e-7, 1e-3}) {
    SCOPED_TRACE(handle);
    const Vec3 end = {3, 1, 2};
    ExpectFollowsSmallSteps(
        {.kind = SplineKind::kCubic,
         .points = {Vec3{}, kZ * handle, {1, 2, 0}, end, end + kY * handle, {5, 0, 3}, {5, 0, 6}}});
  }
}

TEST(MinimalTwist, GoesRoundAVerticalLoopWithoutAFlip) {
  SplineSpec<Vec3> loop{.closed = true};
  for (int i = 0; i < 12; ++i) {
    loop.points.push_back({std::sin(i * kPi / 6), -std::cos(i * kPi / 6), 0});
  }
  const Path<Vec3> path = Twistless(loop);
  for (int i = 0; i <= 240; ++i) EXPECT_LT(Gap(path.Left(i / 20.0), kMinusZ), 1e-12) << i;
  EXPECT_LT(Gap(path.Up(6), kMinusY), 1e-12);
  EXPECT_LT(Gap(PathOf(loop, {.framing = Framing::kNeverInverted}).Up(6), kY), 1e-12);
}

TEST(MinimalTwist, HasNoSeam) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 20; ++i) {
    const Path<Vec3> path = Twistless(RandomSpec<Vec3>(random, SplineKind::kCatmullRom, true));
    EXPECT_LT(Gap(path.Up(6), path.Up(0)), 1e-9);
    EXPECT_LT(Gap(path.Up(-1e-10), path.Up(1e-10)), 1e-6);
  }
}

TEST(MinimalTwist, KeepsUpThroughACusp) {
  // The curve is in the XY plane, and rises into a cusp where its two handles' lines cross.
  for (const double t : {0.5, 0.3, 1 / kPi}) {
    // Its velocity is (x - t) * (x - t, -1).
    const SplineSpec<Vec3> spec = {.kind = SplineKind::kHermite,
                                   .points = {Vec3{}, {1.0 / 3 - t + t * t, t - 0.5, 0}},
                                   .tangents = {{t * t, t, 0}, {(1 - t) * (1 - t), t - 1, 0}}};
    const Path<Vec3> path = Twistless(spec);
    for (const double step : {-1e-5, -1e-9, 0.0, 1e-9, 1e-5}) {
      EXPECT_LT(Gap(path.Up(t + step), kMinusX), 1e-4) << t << " + " << step;
    }
    EXPECT_LT(Gap(path.Left(0), kMinusZ), 1e-9);
    EXPECT_LT(Gap(path.Left(1), kZ), 1e-9);
  }
}

TEST(Framing, GivesTheUpThatCanBeReadOff) {
  const auto cubic = [](std::vector<Vec3> points) {
    return SplineSpec<Vec3>{.kind = SplineKind::kCubic, .points = std::move(points)};
  };
  const auto line = [](std::vector<Vec3> points) { return Polyline(std::move(points)); };
  const Vec3 o = {};
  const double r = std::sqrt(0.5);
  const struct {
    const char* promise;
    SplineSpec<Vec3> spec;
    double u;
    Vec3 upright;
    Vec3 minimal_twist;
  } cases[] = {
      {"a slope leans back", line({o, {1, 1, 0}}), 0.5, {-r, r, 0}, {-r, r, 0}},
      {"a level corner keeps up", line({o, kX, {1, 0, 1}}), 1, kY, kY},
      {"a reversal keeps up", line({o, kX, o}), 1.5, kY, kY},
      {"a climb pitches up", line({o, kX, {1, 1, 0}, {1, 2, 0}}), 2.5, kMinusX, kMinusX},
      {"a drop pitches down", line({o, kX, {1, -1, 0}}), 1.5, kX, kX},
      {"a climb after a wait", line({o, kX, kX, kX, {1, 1, 0}}), 3.5, kMinusX, kMinusX},
      {"a wait before a climb", line({o, kX, kX, {1, 1, 0}}), 1.5, kMinusX, kMinusX},
      {"over the top", line({o, kX, {1, 1, 0}, kY}), 2.5, kMinusY, kMinusY},
      {"off the side", line({o, kX, {1, 1, 0}, {1, 1, 1}}), 2.5, kY, kMinusX},
      {"a vertical start looks ahead", line({o, kY, {1, 1, 0}}), 0, kMinusX, kMinusX},
      {"and so arrives upright", line({o, kY, {1, 1, 0}}), 1.5, kY, kY},
      {"a vertical tangent", cubic({o, kY, {1, 2, 0}, {2, 2, 0}}), 0, kMinusX, kMinusX},
      {"a vertical end", cubic({o, kX, {2, 1, 0}, {2, 2, 0}}), 1, kMinusX, kMinusX},
      {"nothing but vertical", line({o, kY}), 0.5, kMinusZ, kMinusZ},
      {"nothing moves", line({o, o}), 0.5, kY, kY},
  };
  for (const auto& c : cases) {
    EXPECT_LT(Gap(PathOf(c.spec).Up(c.u), c.upright), 1e-9) << c.promise;
    EXPECT_LT(Gap(Twistless(c.spec).Up(c.u), c.minimal_twist), 1e-9) << c.promise;
  }
}

TEST(Framing, UprightHoldsNoMemory) {
  const Path<Vec3> path = PathOf<Vec3>({.points = {kX, kY, kY, kZ}});
  EXPECT_EQ(path.HeapBytes(), path.spline().HeapBytes());
}

void ExpectSoundFrames(const Path<Vec3>& path) {
  for (int i = 0; i <= 12 * path.spline().segment_count(); ++i) {
    const double u = i / 12.0;
    const Vec3 direction = path.spline().Direction(u);
    const Vec3 up = path.Up(u);
    ASSERT_NEAR(Length(up), 1, 1e-12) << u;
    ASSERT_NEAR(Dot(up, direction), 0, 1e-12) << u;
    ASSERT_LT(Gap(Rotate(path.Orientation(u), kZ), direction), 1e-12) << u;
    ASSERT_LT(Gap(Rotate(path.Orientation(u), kY), up), 1e-12) << u;
    ASSERT_LT(Gap(Rotate(path.Orientation(u), kX), path.Left(u)), 1e-12) << u;
    ASSERT_TRUE(std::isfinite(path.Curvature(u))) << u;
  }
}

// Points on a tiny grid are rich in repeats, reversals, cusps and vertical stretches.
TEST(Framing, IsSoundOnDegenerateSplinesOfAnySize) {
  std::mt19937_64 random(4);
  constexpr double kScales[] = {1, 0.1, 1e-200, 1e200, 1e-310};
  for (int trial = 0; trial < 420; ++trial) {
    SplineSpec<Vec3> spec = RandomSpec<Vec3>(random, kAllSplineKinds[trial % 7], trial % 2 == 1);
    const auto on_grid = [&] {
      const auto step = [&] { return random() % 3 == 0 ? kScales[trial % 5] : 0; };
      return Vec3{step(), step(), trial % 3 == 0 ? 0 : step()};
    };
    for (Vec3& point : spec.points) point = on_grid();
    for (Vec3& tangent : spec.tangents) tangent = on_grid();
    SCOPED_TRACE(trial);
    ExpectSoundFrames(PathOf(spec, {.roll = {0.3, {}, -1}}));
    ExpectSoundFrames(Twistless(spec));
  }
}

}  // namespace
}  // namespace curvecast
