#include "curvecast/core/curves/nearest.h"

#include <gtest/gtest.h>

#include <limits>
#include <numbers>

#include "curvecast/tests/core/curves/sample_splines.h"

namespace curvecast {
namespace {

using Kind = SplineKind;

template <typename T>
NearestPlace<T> NearestOn(const Spline<T>& spline, const T& point,
                          std::optional<DistanceWindow> window = {}) {
  return NearestIndex<T>(spline).Find(point, window);
}

// The least gap between two `u`, by dense samples and a ternary search around each dip among them.
template <typename T>
double BruteGap(const Spline<T>& spline, const T& point, double from, double to) {
  constexpr int kSteps = 1500;
  const auto u_of = [&](int i) { return from + (to - from) * std::clamp(i, 0, kSteps) / kSteps; };
  const auto gap_at = [&](double u) { return Gap(spline.At(u), point); };
  std::vector<double> gaps;
  for (int i = -1; i <= kSteps + 1; ++i) gaps.push_back(gap_at(u_of(i)));
  double least = gaps[0];
  for (int i = 0; i <= kSteps; ++i) {
    if (gaps[i + 1] > gaps[i] || gaps[i + 1] > gaps[i + 2]) continue;
    double low = u_of(i - 1);
    double high = u_of(i + 1);
    for (int step = 0; step < 70 && gaps[i] != gaps[i + 2]; ++step) {
      const double third = (high - low) / 3;
      if (gap_at(low + third) < gap_at(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    least = std::min({least, gaps[i + 1], gap_at(low)});
  }
  return least;
}

// The answer lies on the spline, so it is right if brute force finds nothing nearer.
template <typename T>
void CheckAgainstBruteForce(const SplineSpec<T>& spec, std::mt19937_64& random) {
  const Spline<T> spline = Compile(spec);
  const NearestIndex<T> index(spline);
  const double length = spline.length();
  for (const double spread : {0.0, 1e-6, 0.3, 3.0, 100.0}) {
    const T point = spline.AtDistance(Between(random, 0, length)) + RandomPoint<T>(random) * spread;
    const NearestPlace<T> whole = index.Find(point);
    EXPECT_EQ(whole.gap, Gap(spline.At(whole.u), point));
    EXPECT_LE(whole.gap, BruteGap(spline, point, 0, spline.segment_count()) + 1e-11);
    if (spread == 0) {
      EXPECT_LE(whole.gap, 1e-11);
    }

    const DistanceWindow window{Between(random, 0, length), Between(random, 0, 0.45 * length)};
    const NearestPlace<T> part = index.Find(point, window);
    const double from = spline.UAt(window.around - window.reach);
    const double to = spline.UAt(window.around + window.reach);
    const double laps = to < from ? 1 : 0;
    EXPECT_LE(part.gap, BruteGap(spline, point, from, to + laps * spline.segment_count()) + 1e-11);
    const double apart = std::abs(part.distance - window.around);
    EXPECT_LE(spec.closed ? std::min(apart, length - apart) : apart, window.reach + 1e-7 * length);
  }
}

template <typename T>
void CheckEveryKind(std::mt19937_64& random) {
  for (const Kind kind : kAllSplineKinds) {
    for (const bool closed : {false, true}) {
      SCOPED_TRACE(testing::Message() << kDimensions<T> << "D, kind " << static_cast<int>(kind)
                                      << (closed ? ", closed" : ", open"));
      SplineSpec<T> spec = RandomSpec<T>(random, kind, closed, closed ? 12 : 13);
      CheckAgainstBruteForce(spec, random);
      // Repeated points make collapsed handles and standing segments.
      for (size_t i = 1; i < spec.points.size(); ++i) {
        if (random() % 2 == 0) spec.points[i] = spec.points[i - 1];
      }
      CheckAgainstBruteForce(spec, random);
    }
  }
}

TEST(Nearest, MatchesBruteForceOnEveryKind) {
  std::mt19937_64 random(1);
  CheckEveryKind<double>(random);
  CheckEveryKind<Vec2>(random);
  CheckEveryKind<Vec3>(random);
  CheckEveryKind<Vec4>(random);
}

TEST(Nearest, MatchesBruteForceAtTheHighestDegreeAndOnLongSplines) {
  std::mt19937_64 random(2);
  for (const bool closed : {false, true}) {
    SplineSpec<Vec2> tangle{.kind = Kind::kBezier, .closed = closed};
    for (int i = 0; i < kMaxBezierPoints; ++i) tangle.points.push_back(RandomPoint<Vec2>(random));
    CheckAgainstBruteForce(tangle, random);
    CheckAgainstBruteForce(RandomSpec<Vec2>(random, Kind::kCatmullRom, closed, 201), random);
  }
}

// The index's boxes are floats, which cannot tell these rungs apart beside the far end.
TEST(Nearest, TellsApartSegmentsCloserThanAFloatCan) {
  constexpr int kRungs = 300;
  for (const double spacing : {1.0, 1e-3, 1e-5}) {
    std::vector<Vec2> ladder;
    for (int rung = 0; rung < kRungs; ++rung) {
      ladder.push_back({rung % 2 * 1.0, rung * spacing});
      ladder.push_back({1.0 - rung % 2, rung * spacing});
    }
    ladder.push_back({-1e5, 1e5});
    const Spline<Vec2> spline = Compile<Vec2>(Kind::kLinear, ladder);
    const NearestIndex<Vec2> index(spline);
    for (int rung = 1; rung < kRungs; ++rung) {
      const Vec2 point{0.5, (rung - 0.4) * spacing};
      EXPECT_NEAR(index.Find(point).u, 2 * rung + 0.5, 1e-9) << spacing;
      const double from = spline.DistanceAt(2 * rung - 2);
      const DistanceWindow rung_below{from + 0.5, 0.25};
      EXPECT_NEAR(index.Find(point, rung_below).u, 2 * rung - 1.5, 1e-9) << spacing;
    }
  }
}

TEST(Nearest, AnswersShapesThatCanBeReadOff) {
  const auto square = Compile<Vec2>(Kind::kLinear, {{0, 0}, {2, 0}, {2, 2}, {0, 2}}, true);
  const auto halting = Compile<Vec2>(Kind::kLinear, {{0, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 1}});
  const auto retraced = Compile<Vec2>(Kind::kLinear, {{0, 0}, {0.7, 2.1}, {0, 0}, {0.7, 2.1}});
  const auto dot = Compile<Vec2>(Kind::kCatmullRom, {{1, 1}, {1, 1}, {1, 1}}, true);
  // y = x^2 for x from -1 to 1, whose vertex has its centre of curvature at (0, 0.5).
  const auto parabola = Compile<Vec2>(Kind::kQuadratic, {{-1, 1}, {0, -1}, {1, 1}});
  const auto cusp = Compile<Vec2>(Kind::kCubic, {{0, 0}, {4, 4}, {0, 4}, {4, 0}});
  const auto collapsed = Compile<Vec2>(Kind::kCubic, {{0, 0}, {0, 0}, {8, 0}, {8, 0}});
  const struct {
    const char* promise;
    const Spline<Vec2>& spline;
    Vec2 point;
    double u;
    double gap;
  } cases[] = {
      {"four sides tie", square, {1, 1}, 0.5, 1},
      {"the seam is 0", square, {-3, -4}, 0, 5},
      {"just before the seam is not the seam", square, {-1, 2e-9}, 4 - 1e-9, 1},
      {"just after a corner is not the corner", square, {3, 2e-9}, 1 + 1e-9, 1},
      {"a halt is met at its start", halting, {4, -4}, 1, 5},
      {"an open end", halting, {1, 3}, 4, 2},
      {"the first of three passes", retraced, {0.1, 0.3}, 1.0 / 7, 0},
      {"nothing moves", dot, {4, 5}, 0, 5},
      {"a centre of curvature", parabola, {0, 0.5}, 0.5, 0.5},
      {"two arms tie", parabola, {0, 0.75}, 0.25, std::sqrt(0.5)},
      {"beyond a cusp", cusp, {2, 5}, 0.5, 2},
      {"on a cusp", cusp, {2, 3}, 0.5, 0},
      {"before a collapsed handle", collapsed, {-3, 4}, 0, 5},
      {"after a collapsed handle", collapsed, {11, 4}, 1, 5},
      {"between collapsed handles", collapsed, {1.25, 1}, 0.25, 1},
  };
  for (const auto& c : cases) {
    const NearestPlace<Vec2> found = NearestOn(c.spline, c.point);
    EXPECT_NEAR(found.u, c.u, 1e-12) << c.promise;
    EXPECT_NEAR(found.gap, c.gap, 1e-12) << c.promise;
  }
}

TEST(Nearest, TheCentreOfARingTiesOnItsFirstSegment) {
  for (const Kind kind : {Kind::kLinear, Kind::kCatmullRom, Kind::kBSpline}) {
    for (const Vec2 centre : {Vec2{0, 0}, Vec2{0.1, -7.3}, Vec2{1e9, 3e8}}) {
      for (const int count : {5, 12, 100}) {
        std::vector<Vec2> points;
        for (int i = 0; i < count; ++i) {
          const double angle = 0.3 + 2 * std::numbers::pi * i / count;
          points.push_back(centre + Vec2{std::cos(angle), std::sin(angle)} * 10);
        }
        const Spline<Vec2> ring = Compile(kind, points, true);
        EXPECT_LT(NearestOn(ring, centre).u, 1) << count << " points around " << centre[0];
        EXPECT_NEAR(NearestOn(ring, ring.At(0)).u, 0, 1e-9);
      }
    }
  }
}

TEST(Nearest, DoesNotDependOnScaleOrPlace) {
  const struct {
    double scale;
    double shift;
  } cases[] = {{0x1p-1000, 0}, {0x1p-540, 0}, {0x1p540, 0}, {0x1p990, 0}, {1, 0x1p40}};
  for (const auto& c : cases) {
    const auto moved = [&](Vec2 point) { return point * c.scale + Vec2{c.shift, -c.shift}; };
    const auto parabola =
        Compile<Vec2>(Kind::kQuadratic, {moved({-1, 1}), moved({0, -1}), moved({1, 1})});
    // On the normal through (0.5, 0.25).
    const NearestPlace<Vec2> found = NearestOn(parabola, moved({1.5, -0.75}));
    EXPECT_NEAR(found.u, 0.75, 1e-12) << c.scale;
    EXPECT_NEAR(found.gap / c.scale, std::sqrt(2), 1e-12) << c.scale;
  }
}

TEST(Nearest, TakesAnyNumbers) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double nan = std::nan("");
  const auto diamond = Compile<Vec2>(Kind::kLinear, {{0, -1}, {1, 0}, {0, 2}, {-1, 0}}, true);
  EXPECT_EQ(NearestOn(diamond, {1e20, 0}).u, 1);
  EXPECT_EQ(NearestOn(diamond, {0, 1e308}).u, 2);
  EXPECT_EQ(NearestOn(diamond, {0, 1e308}).gap, 1e308);
  EXPECT_EQ(NearestOn(diamond, {-kInfinity, nan}).u, 3);
  EXPECT_EQ(NearestOn(diamond, {kInfinity, kInfinity}).gap, kInfinity);
  EXPECT_EQ(NearestOn(diamond, {0, 5}, {{nan, nan}}).u, 0);
  EXPECT_EQ(NearestOn(diamond, {0, 5}, {{kInfinity, kInfinity}}).u, 2);
}

TEST(Nearest, AWindowStopsAtEndsAndWrapsThroughASeam) {
  const std::vector<Vec2> corners = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};
  const struct {
    const char* promise;
    bool closed;
    Vec2 point;
    DistanceWindow window;
    double distance;
  } cases[] = {
      {"backwards through the seam", true, {-1, 2}, {1, 5}, 38},
      {"forwards through the seam", true, {2, -1}, {39, 5}, 2},
      {"the seam is 0", true, {-1, -1}, {39, 5}, 0},
      {"a window that ends on the seam", true, {2, -1}, {35, 5}, 0},
      {"a window that starts on the seam", true, {-1, 2}, {5, 5}, 0},
      {"laps are dropped", true, {2, -1}, {-79, 5}, 2},
      {"the far edge", true, {9, 0}, {1, 5}, 6},
      {"the near edge", true, {-1, 9}, {1, 5}, 36},
      {"no reach", true, {0, 0}, {15, 0}, 15},
      {"half a lap is all of it", true, {11, 11}, {0, 20}, 20},
      {"an open spline does not wrap", false, {0, 9}, {1, 5}, 0},
      {"beyond the end is the end", false, {0, 0}, {99, 5}, 30},
  };
  for (const auto& c : cases) {
    const Spline<Vec2> spline = Compile(Kind::kLinear, corners, c.closed);
    EXPECT_NEAR(NearestOn(spline, c.point, c.window).distance, c.distance, 1e-9) << c.promise;
  }
}

TEST(Nearest, AWindowKeepsACarOnItsOwnStretchOfAFigureOfEight) {
  const auto eight = Compile<Vec2>(
      Kind::kCatmullRom,
      {{-20, 10}, {-10, 10}, {10, -10}, {20, -10}, {20, 10}, {10, 10}, {-10, -10}, {-20, -10}},
      true);
  const NearestIndex<Vec2> index(eight);
  double known = 0;
  int strays = 0;
  for (int tick = 1; tick < 1000; ++tick) {
    const double distance = eight.NormalizeDistance(tick * 0.37);
    const SplinePose<Vec2> pose = eight.PoseAtDistance(distance);
    const Vec2 car = pose.position + Vec2{-pose.direction[1], pose.direction[0]};
    known = index.Find(car, {{known, 1}}).distance;
    ASSERT_NEAR(known, distance, 1e-5);
    strays += std::abs(index.Find(car).distance - distance) > 10 ? 1 : 0;
  }
  EXPECT_GT(strays, 0) << "without a window, the other stretch is nearer at the crossing";
}

}  // namespace
}  // namespace curvecast
