#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "curvecast/tests/core/motion/sample_paths.h"

namespace curvecast {
namespace {

using Values = std::vector<std::optional<double>>;

Path<Vec3> Square(const PathDetails& details) {
  return PathOf(Polyline<Vec3>({{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, true), details);
}

TEST(Path, PlacesEachControlPoint) {
  const struct {
    SplineKind kind;
    bool closed;
    std::vector<double> want;
  } cases[] = {
      {SplineKind::kCatmullRom, false, {0, 1, 2}},
      {SplineKind::kLinear, true, {0, 1, 2}},
      {SplineKind::kHermite, true, {0, 1}},
      {SplineKind::kQuadratic, true, {0, 0.5, 1, 1.5}},
      {SplineKind::kCubic, false, {0, 1.0 / 3, 2.0 / 3, 1}},
      {SplineKind::kBezier, false, {0, 0.25, 0.5, 0.75, 1}},
      {SplineKind::kBezier, true, {0, 0.25, 0.5, 0.75}},
      {SplineKind::kBSpline, false, {0, 0, 1, 2, 2}},
      {SplineKind::kBSpline, true, {3, 0, 1, 2}},
  };
  std::mt19937_64 random(1);
  for (const auto& c : cases) {
    const auto count = static_cast<int>(c.want.size());
    const Path<Vec2> path = PathOf(RandomSpec<Vec2>(random, c.kind, c.closed, count));
    std::vector<double> got(path.point_count());
    for (size_t i = 0; i < got.size(); ++i) got[i] = path.UOfPoint(i);
    EXPECT_EQ(got, c.want) << static_cast<int>(c.kind);
  }
}

TEST(Path, LeftIsAQuarterTurnFromTheDirection) {
  const Path<Vec2> flat = PathOf(Polyline<Vec2>({{0, 0}, {3, 4}}));
  EXPECT_LT(Gap(flat.Left(0.5), {-0.8, 0.6}), 1e-15);
  EXPECT_LT(Gap(Rotate(flat.Orientation(0), {1, 0, 0}), {-0.8, 0.6, 0}), 1e-15);
  EXPECT_EQ(Square({}).Left(0.5), (Vec3{1, 0, 0}));
  EXPECT_EQ(Square({}).Orientation(0.5), kNoRotation);
}

TEST(Path, CurvatureIsThatOfAParabolaAtAnyScale) {
  for (const double size : {1.0, 1e-30, 1e200}) {
    // y = x * x, for x from -1 to 1.
    const auto kind = SplineKind::kQuadratic;
    const auto left = PathOf<Vec2>({kind, false, {{-size, size}, {0, -size}, {size, size}}});
    const auto right = PathOf<Vec2>({kind, false, {{size, size}, {0, -size}, {-size, size}}});
    const auto solid =
        PathOf<Vec3>({kind, false, {{0, size, size}, {0, -size, 0}, {0, size, -size}}});
    for (const double x : {-1.0, 0.0, 0.3, 1.0}) {
      const double want = 2 / std::pow(1 + 4 * x * x, 1.5);
      EXPECT_NEAR(left.Curvature((x + 1) / 2) * size, want, 1e-12);
      EXPECT_NEAR(right.Curvature((x + 1) / 2) * size, -want, 1e-12);
      EXPECT_NEAR(solid.Curvature((x + 1) / 2) * size, want, 1e-12);
    }
  }
}

TEST(Path, CurvatureIsZeroAtCuspsAndCornersAndIsCapped) {
  const auto cusp = PathOf<Vec2>({SplineKind::kCubic, false, {{0, 0}, {1, 1}, {0, 1}, {1, 0}}});
  EXPECT_EQ(cusp.Curvature(0.5), 0);
  EXPECT_GT(std::abs(cusp.Curvature(0.499)), 100);
  EXPECT_EQ(Square({}).Curvature(1), 0);
  const auto tiny =
      PathOf<Vec2>({SplineKind::kQuadratic, false, {{0, 0}, {1e-310, 0}, {1e-310, 1e-310}}});
  EXPECT_EQ(tiny.Curvature(0.5), kMaxCurvature);
}

TEST(Path, RollTurnsUpByTheRightHandRule) {
  // About +Z, +Y turns towards -X.
  EXPECT_LT(Gap(Square({.roll = {kPi / 2}}).Up(0.5), {-1, 0, 0}), 1e-15);
}

TEST(Path, RollClosesTheShortWay) {
  const struct {
    const char* promise;
    Values roll;
    double want;
  } cases[] = {
      {"a barrel roll carries on", {0, kPi / 2, kPi, 1.5 * kPi}, 1.75 * kPi},
      {"in either sense", {0, -kPi / 2, -kPi, -1.5 * kPi}, -1.75 * kPi},
      {"a finished one does not unwind", {0, 2, 4, 2 * kPi}, 2 * kPi},
      {"a bank levels out", {0, 0, 0.5, 0.5}, 0.25},
      {"half a turn goes back", {0, 0, kPi, kPi}, kPi / 2},
  };
  for (const auto& c : cases) {
    EXPECT_NEAR(Square({.roll = c.roll}).Roll(3.5), c.want, 1e-12) << c.promise;
    EXPECT_NEAR(std::sin(Square({.roll = c.roll}).Roll(4) / 2), 0, 1e-12) << c.promise;
  }
}

TEST(Path, WidthsComeFromThePointsThatGiveThem) {
  const auto road = Polyline<Vec2>({{0, 0}, {1, 0}, {4, 0}, {4, 0}, {10, 0}});
  const struct {
    const char* promise;
    Values widths;
    double u;
    double want;
  } cases[] = {
      {"none is zero", {}, 1, 0},
      {"one holds everywhere", {{}, 3}, 3.5, 3},
      {"a taper is even in distance", {0, {}, {}, {}, 10}, 1.5, 2.5},
      {"also through a point between", {0, 1, {}, {}, 10}, 1.5, 2.5},
      {"the first holds before it", {{}, 2, 6}, 0.5, 2},
      {"the last holds after it", {{}, 2, 6}, 3.5, 6},
      {"and they ease into that", {{}, 2, 6}, 1.25, 2 + 4 * 0.15625},
      {"coincident points each keep theirs", {1, 1, 2, 7, 7}, 2, 2},
      {"the later one too", {1, 1, 2, 7, 7}, 3, 7},
      {"u clamps", {1, 2, 3, 4, 5}, 99, 5},
  };
  for (const auto& c : cases) {
    const Path<Vec2> path = PathOf(road, {.width_right = c.widths});
    EXPECT_NEAR(path.WidthRight(c.u), c.want, 1e-12) << c.promise;
    EXPECT_EQ(path.WidthLeft(c.u), 0) << c.promise;
    EXPECT_EQ(path.has_widths(), !c.widths.empty()) << c.promise;
  }
}

TEST(Path, TheInnerPointsOfAnOpenBSplineSetItsEnds) {
  const Path<double> path =
      PathOf<double>({SplineKind::kBSpline, false, {0, 1, 2, 3}}, {.width_left = {1, 2, 3, 4}});
  EXPECT_EQ(path.WidthLeft(0), 2);
  EXPECT_EQ(path.WidthLeft(1), 3);
}

TEST(Path, WidthsAreSmoothAndNeverOvershootAllRoundALoop) {
  std::mt19937_64 random(2);
  for (const SplineKind kind : kAllSplineKinds) {
    SCOPED_TRACE(static_cast<int>(kind));
    const std::vector<double> widths = {1, 2, 9, 0.1, 0, 0.5};
    const Path<Vec2> path = PathOf(RandomSpec<Vec2>(random, kind, true),
                                   {.width_left = Values(widths.begin(), widths.end())});
    const Spline<Vec2>& spline = path.spline();
    const double spacing = spline.segment_count() / 6.0;
    for (size_t i = 0; i < widths.size(); ++i) {
      const double u = path.UOfPoint(i);
      EXPECT_EQ(path.WidthLeft(u), widths[i]);
      const double distance = spline.DistanceAt(u);
      const auto width_after = [&](double step) {
        return path.WidthLeft(spline.UAt(distance + step)) - widths[i];
      };
      EXPECT_NEAR(width_after(1e-6) / 1e-6, width_after(-1e-6) / -1e-6, 1e-2) << i;

      const double rise = widths[(i + 1) % widths.size()] - widths[i];
      double share = 0;
      for (int step = 1; step < 20; ++step) {
        const double next = (path.WidthLeft(u + spacing * step / 20) - widths[i]) / rise;
        EXPECT_GT(next, share) << i;
        EXPECT_LT(next, 1) << i;
        share = next;
      }
    }
  }
}

TEST(Path, ExtremeWidthsStayInRange) {
  const double huge = std::numeric_limits<double>::max();
  const Path<double> path = PathOf(Polyline<double>({0, 1e-300, 1, 1e290, 2e290}),
                                   {.width_left = {0, 1e300, huge, 1e-320, 0}});
  for (int i = 0; i <= 40; ++i) {
    EXPECT_GE(path.WidthLeft(i / 10.0), 0) << i;
    EXPECT_LE(path.WidthLeft(i / 10.0), huge) << i;
  }
}

TEST(Path, RefusalsNameTheField) {
  const struct {
    PathDetails details;
    const char* want;
  } cases[] = {
      {{.roll = {0, NAN}}, "points[1].roll: must be from -1e9 to 1e9 radians, got nan"},
      {{.width_left = {-1}}, "points[0].width_left: must be finite and 0 or more, got -1"},
      {{.width_right = {{}, INFINITY}}, "points[1].width_right: must be finite"},
      {{.roll = {0, 0, 0}}, "roll: must have at most one entry for each of the 2 points, got 3"},
  };
  for (const auto& c : cases) {
    const auto path = Path<double>::Create(Polyline<double>({0, 1}), c.details);
    ASSERT_FALSE(path) << c.want;
    EXPECT_THAT(path.error().message, testing::HasSubstr(c.want));
  }
}

}  // namespace
}  // namespace curvecast
