#include "curvecast/core/bake/simplify.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "curvecast/core/curves/nearest.h"

namespace curvecast {
namespace {

// The greatest distance from `samples` points of each segment of `from` to anywhere on `to`.
template <typename T>
double Stray(const Spline<T>& from, int samples, const Spline<T>& to) {
  const NearestIndex<T> index(to);
  double worst = 0;
  for (int i = 0; i <= from.segment_count() * samples; ++i) {
    worst = std::max(worst, index.Find(from.At(1.0 * i / samples)).gap);
  }
  return worst;
}

template <typename T>
std::optional<SimplifiedPath<T>> Checked(const SplineSpec<T>& spec, double tolerance,
                                         const PathDetails& details = {},
                                         const std::vector<double>& marks_u = {}) {
  const Path<T> path = Path<T>::Create(spec, details).value();
  auto result = SimplifyPath(path, details, tolerance, marks_u).value();
  if (!result) return result;
  const Spline<T> simple = Spline<T>::Create(result->spec).value();
  const int samples = spec.points.size() > 10'000 ? 1 : 5;
  const double worst =
      std::max(Stray(path.spline(), samples, simple), Stray(simple, 50, path.spline()));
  EXPECT_LE(worst, result->error + 1e-9 * tolerance);
  EXPECT_LE(result->error, tolerance);
  EXPECT_LT(result->spec.points.size(), spec.points.size());
  EXPECT_EQ(simple.closed(), spec.closed);
  return result;
}

// A polyline whose every coordinate is off by up to `noise`, with every seventh point given twice.
template <typename Function>
auto Sketch(int count, bool closed, double noise, Function point_at) {
  using T = decltype(point_at(0.0));
  std::mt19937 random(count);
  SplineSpec<T> spec;
  spec.kind = SplineKind::kLinear;
  spec.closed = closed;
  for (int i = 0; i < count; ++i) {
    T point = point_at(i / (closed ? count : count - 1.0));
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Component(point, axis) += noise * (static_cast<double>(random()) / 0x1p31 - 1);
    }
    spec.points.insert(spec.points.end(), i % 7 == 6 ? 2 : 1, point);
  }
  return spec;
}

// The joints of a kCubic spline at which its direction changes.
template <typename T>
std::vector<T> Kinks(const SplineSpec<T>& spec) {
  const std::vector<T>& points = spec.points;
  std::vector<T> kinks;
  for (size_t i = spec.closed ? 0 : 3; i + 1 < points.size(); i += 3) {
    const T in = points[i] - points[(i + points.size() - 1) % points.size()];
    const T out = points[i + 1] - points[i];
    if (!(Length(in / Length(in) - out / Length(out)) < 1e-9)) kinks.push_back(points[i]);
  }
  return kinks;
}

Vec2 Circle(double s) { return Vec2{std::cos(2 * M_PI * s), std::sin(2 * M_PI * s)} * 100.0; }

Vec2 Square(double s) {
  const Vec2 corners[] = {{0, 0}, {100, 0}, {100, 100}, {0, 100}};
  const int side = static_cast<int>(4 * s);
  return corners[side % 4] + (corners[(side + 1) % 4] - corners[side % 4]) * (4 * s - side);
}

TEST(SimplifyPath, TurnsANoisyLoopIntoAFewSegmentsWithNoKink) {
  for (const SplineKind kind : {SplineKind::kLinear, SplineKind::kCatmullRom}) {
    for (const int count : {100, 600, 4000}) {
      for (const double noise : {0.0, 0.4}) {
        auto sketch = Sketch(count, true, noise, Circle);
        sketch.kind = kind;
        const auto spec = Checked(sketch, 1).value().spec;
        EXPECT_LE(spec.points.size(), 3 * 6) << count << " " << noise;
        EXPECT_EQ(Kinks(spec).size(), 0) << count << " " << noise;
      }
    }
  }
}

TEST(SimplifyPath, KeepsCornersWhereverTheSeamIs) {
  for (const double start : {0.0, 0.1, 0.245}) {
    for (const double noise : {0.0, 0.3}) {
      const auto sketch = Sketch(1000, true, noise, [&](double s) { return Square(s + start); });
      const auto spec = Checked(sketch, 1).value().spec;
      EXPECT_LE(spec.points.size(), 3 * 6) << start << " " << noise;
      EXPECT_EQ(Kinks(spec).size(), 4) << start << " " << noise;
      for (const Vec2& kink : Kinks(spec)) {
        const Vec2 off = {std::remainder(kink[0], 100), std::remainder(kink[1], 100)};
        EXPECT_LE(Length(off), 3 * noise + 1e-9);
      }
    }
  }
}

TEST(SimplifyPath, ThinsALongRecordingFarFromTheOriginAndKeepsItsEnds) {
  const auto sketch = Sketch(100'000, false, 0.02, [](double s) {
    return Vec3{1e7 + 30 * std::cos(200 * s), 900 * s, 30 * std::sin(200 * s)};
  });
  const auto spec = Checked(sketch, 0.1).value().spec;
  // One cubic follows a quarter of a circle within 0.03% of its radius.
  EXPECT_LT(spec.points.size(), 3 * 200 / (M_PI / 2));
  EXPECT_EQ(Kinks(spec).size(), 0);
  EXPECT_EQ(spec.points.front(), sketch.points.front());
  EXPECT_EQ(spec.points.back(), sketch.points.back());
}

TEST(SimplifyPath, KeepsAWayThereAndBackInOneDimension) {
  const auto sketch = Sketch(301, false, 0, [](double s) { return 10 * std::cos(3 * M_PI * s); });
  EXPECT_EQ(Checked(sketch, 0.1).value().spec.points, (std::vector<double>{10, -10, 10, -10}));
}

TEST(SimplifyPath, NeverGivesMorePoints) {
  SplineSpec<Vec2> spec;
  spec.kind = SplineKind::kLinear;
  spec.points = {{0, 0}, {9, 0}, {9, 9}};
  EXPECT_FALSE(Checked(spec, 0.1));
  spec.points = {{0, 0}, {4, 0}, {9, 0}, {9, 9}};
  EXPECT_EQ(Checked(spec, 0.1).value().spec.points, (std::vector<Vec2>{{0, 0}, {9, 0}, {9, 9}}));
  EXPECT_FALSE(Checked(Sketch(50, true, 0, Circle), 1e-300));
  EXPECT_TRUE(Checked(Sketch(50, true, 0, Circle), 1e300));
  EXPECT_TRUE(Checked(Sketch(50, false, 0, [](double /*s*/) { return Vec2{}; }), 1));
  EXPECT_FALSE(SimplifyPath(Path<Vec2>::Create(spec).value(), {}, 0));
}

TEST(SimplifyPath, HoldsTheToleranceOnScribblesOfAnyKind) {
  const SplineKind kinds[] = {SplineKind::kLinear, SplineKind::kCatmullRom, SplineKind::kBSpline};
  int simplified = 0;
  for (int round = 0; round < 48; ++round) {
    auto sketch = Sketch(60 + round, round % 2 == 0, 0.1 * (round % 5), [&](double s) {
      return Vec4{std::sin(round * s / 2), std::abs(std::cos(9 * s)), s * (round % 4), 0} * 5.0;
    });
    sketch.kind = kinds[round % 3];
    simplified += Checked(sketch, 0.05 * (1 + round)).has_value() ? 1 : 0;
  }
  EXPECT_GT(simplified, 35);
}

TEST(SimplifyPath, CarriesWidthsRollAndMarks) {
  SplineSpec<Vec3> road;
  PathDetails details;
  for (int x = 0; x <= 200; ++x) {
    road.points.push_back({1.0 * x, 0, 0});
    details.width_left.emplace_back(x >= 90 && x <= 110 ? 2 : 6);
    details.roll.emplace_back(x / 100.0);
  }
  const auto result = Checked(road, 0.1, details, {0, 37.5, 200}).value();
  const auto path = Path<Vec3>::Create(result.spec, result.details).value();
  for (int x = 0; x <= 200; ++x) {
    EXPECT_NEAR(path.WidthLeft(path.spline().UAt(x)), details.width_left[x].value(), 0.1) << x;
    EXPECT_NEAR(path.Roll(path.spline().UAt(x)), x / 100.0, 0.02) << x;
  }
  EXPECT_TRUE(result.details.width_right.empty());
  ASSERT_EQ(result.mark_distances.size(), 3);
  EXPECT_EQ(result.mark_distances[0], 0);
  EXPECT_NEAR(result.mark_distances[1], 37.5, 1e-5);
  EXPECT_NEAR(result.mark_distances[2], 200, 1e-5);
}

TEST(SimplifyPath, KeepsABarrelRollOnTheLastSideOfALoop) {
  for (const int per_side : {4, 100}) {
    SplineSpec<Vec3> ring = {.kind = SplineKind::kLinear, .closed = true};
    PathDetails details;
    for (int i = 0; i < 4 * per_side; ++i) {
      const Vec2 at = Square(0.25 * i / per_side);
      ring.points.push_back({at[0], 0, at[1]});
      details.roll.emplace_back(2 * M_PI * std::max(0, i - 3 * per_side) / per_side);
    }
    const auto original = Path<Vec3>::Create(ring, details).value();
    const auto result = Checked(ring, 0.1, details).value();
    const auto path = Path<Vec3>::Create(result.spec, result.details).value();
    for (int distance = 0; distance < 400; ++distance) {
      const double roll = path.Roll(path.spline().UAt(distance));
      EXPECT_NEAR(roll, original.Roll(original.spline().UAt(distance)), 0.02) << distance;
    }
  }
}

TEST(SimplifyPath, HoldsChannelsWhateverTheirUnit) {
  SplineSpec<Vec2> road = {.kind = SplineKind::kLinear};
  PathDetails details = {.channels = {{"grip"}, {"limit"}, {"surface", {}, true}}};
  const auto grip = [](double x) { return 0.9 + 0.1 * std::sin(x / 50); };
  const auto limit = [](double x) { return 100 + 80 * std::cos(x / 90); };
  for (int x = 0; x <= 1000; ++x) {
    road.points.push_back({1.0 * x, 0});
    details.channels[0].values.emplace_back(grip(x));
    details.channels[1].values.emplace_back(limit(x));
    details.channels[2].values.emplace_back(x == 333 ? 1.001 : 1);
  }
  const auto result = Checked(road, 0.5, details).value();
  EXPECT_LT(result.spec.points.size(), 200);
  const auto path = Path<Vec2>::Create(result.spec, result.details).value();
  for (int step = 0; step < 4000; ++step) {
    const double x = 0.01 + step / 4.0;
    const double u = path.spline().UAt(x);
    EXPECT_NEAR(path.Channel(0, u).value(), grip(x), 0.002) << x;
    EXPECT_NEAR(path.Channel(1, u).value(), limit(x), result.error * 1.25) << x;
    EXPECT_EQ(path.Channel(2, u).value(), x >= 333 && x < 334 ? 1.001 : 1) << x;
  }
}

TEST(SimplifyPath, FollowsAWidthThatJumpsInANoisyRecording) {
  // Points 1000 and 1001 coincide.
  auto sketch = Sketch(2000, true, 0.3, Circle);
  sketch.points[1001] = sketch.points[1000];
  PathDetails details;
  for (size_t i = 0; i < sketch.points.size(); ++i)
    details.width_left.emplace_back(i > 1000 ? 9 : 3);
  const auto result = Checked(sketch, 1, details, {1000}).value();
  EXPECT_LT(result.spec.points.size(), 100);
  const auto path = Path<Vec2>::Create(result.spec, result.details).value();
  EXPECT_NEAR(path.WidthLeft(path.spline().UAt(result.mark_distances[0] - 0.5)), 3, 1);
  EXPECT_NEAR(path.WidthLeft(path.spline().UAt(result.mark_distances[0] + 0.5)), 9, 1);
}

TEST(SimplifyPath, HasAPointOnEachPinWithNoKink) {
  const auto path = Path<Vec2>::Create(Sketch(600, true, 0.2, Circle)).value();
  const std::vector<PathPin<Vec2>> pins = {{171, Vec2{1, 0}}, {0}, {300.5}, {300.501}, {171}};
  const auto result = SimplifyPath(path, {}, 1, {}, {}, pins).value().value();
  const std::vector<Vec2>& points = result.spec.points;
  for (size_t i = 0; i < pins.size(); ++i)
    EXPECT_EQ(points.at(result.pin_points.at(i)), path.spline().At(pins[i].u)) << i;
  EXPECT_EQ(points[result.pin_points[0] + 1][1], points[result.pin_points[0]][1]);
  EXPECT_EQ(Kinks(result.spec).size(), 0);
  EXPECT_LE(Stray(path.spline(), 5, Spline<Vec2>::Create(result.spec).value()), 1);
}

}  // namespace
}  // namespace curvecast
