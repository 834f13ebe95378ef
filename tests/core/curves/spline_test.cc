#include "curvecast/core/curves/spline.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <string>

#include "curvecast/tests/core/curves/sample_splines.h"

namespace curvecast {
namespace {

using enum SplineKind;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The Catmull-Rom segment from p[1] to p[2] by its definition: three levels of interpolation.
Vec3 BarryGoldman(const std::array<Vec3, 4>& p, double alpha, double t) {
  double knot[4] = {0};
  for (int i = 1; i < 4; ++i) knot[i] = knot[i - 1] + std::pow(Gap(p[i], p[i - 1]), alpha);
  const double time = knot[1] + t * (knot[2] - knot[1]);
  const auto mix = [&](const Vec3& a, const Vec3& b, int from, int to) {
    return a + (b - a) * ((time - knot[from]) / (knot[to] - knot[from]));
  };
  const Vec3 middle = mix(p[1], p[2], 1, 2);
  return mix(mix(mix(p[0], p[1], 0, 1), middle, 0, 2), mix(middle, mix(p[2], p[3], 2, 3), 1, 3), 1,
             2);
}

// The position that the textbook formula of each kind gives.
Vec3 ByDefinition(const SplineSpec<Vec3>& spec, int segment, double t) {
  const int count = static_cast<int>(spec.points.size());
  const auto p = [&](int i) {
    if (!spec.closed && i < 0) return spec.points[0] * 2 - spec.points[1];
    if (!spec.closed && i >= count) return spec.points[count - 1] * 2 - spec.points[count - 2];
    return spec.points[(i + count) % count];
  };
  const auto bernstein = [&](int degree) {
    Vec3 sum{};
    double binomial = 1;
    for (int k = 0; k <= degree; ++k) {
      sum =
          sum + p(segment * degree + k) * (binomial * std::pow(t, k) * std::pow(1 - t, degree - k));
      binomial = binomial * (degree - k) / (k + 1);
    }
    return sum;
  };
  const int i = segment;
  const double s = 1 - t;
  switch (spec.kind) {
    case kCatmullRom:
      return BarryGoldman({p(i - 1), p(i), p(i + 1), p(i + 2)}, spec.alpha, t);
    case kLinear:
      return bernstein(1);
    case kQuadratic:
      return bernstein(2);
    case kCubic:
      return bernstein(3);
    case kBezier:
      return bernstein(spec.closed ? count : count - 1);
    case kHermite:
      return p(i) * ((1 + 2 * t) * s * s) + spec.tangents[i] * (t * s * s) +
             p(i + 1) * (t * t * (3 - 2 * t)) - spec.tangents[(i + 1) % count] * (t * t * s);
    case kBSpline:
      return (p(i) * (s * s * s) + p(i + 1) * (3 * t * t * t - 6 * t * t + 4) +
              p(i + 2) * (3 * s * s * s - 6 * s * s + 4) + p(i + 3) * (t * t * t)) /
             6;
  }
  return {};
}

TEST(Spline, EveryKindFollowsItsDefinition) {
  const struct {
    SplineKind kind;
    int open_segments, closed_segments;
    double alpha = 0.5;
  } cases[] = {{kCatmullRom, 6, 6, 0}, {kCatmullRom, 6, 6, 0.3}, {kCatmullRom, 6, 6, 0.5},
               {kCatmullRom, 6, 6, 1}, {kLinear, 6, 6},          {kQuadratic, 3, 3},
               {kCubic, 2, 2},         {kBezier, 1, 1},          {kHermite, 6, 6},
               {kBSpline, 4, 6}};
  std::mt19937_64 random(1);
  for (const auto& c : cases) {
    for (const bool closed : {false, true}) {
      SCOPED_TRACE(testing::Message()
                   << "kind " << static_cast<int>(c.kind) << " closed " << closed);
      SplineSpec<Vec3> spec = RandomSpec<Vec3>(random, c.kind, closed);
      spec.alpha = c.alpha;
      const Spline<Vec3> spline = Compile(spec);
      ASSERT_EQ(spline.segment_count(), closed ? c.closed_segments : c.open_segments);
      for (int i = 0; i < spline.segment_count(); ++i) {
        for (const double t : {0.0, 0.125, 0.5, 0.875}) {
          const Vec3 want = ByDefinition(spec, i, t);
          EXPECT_LT(Gap(spline.At(i + t), want), 1e-12);
          EXPECT_LT(Gap(spline.Segment(i).At(t), want), 1e-12);
          const Vec3 slope =
              (ByDefinition(spec, i, t + 1e-6) - ByDefinition(spec, i, t - 1e-6)) / 2e-6;
          EXPECT_LT(Gap(spline.Tangent(i + t), slope), 1e-7);
          EXPECT_LT(Gap(spline.Direction(i + t), slope / Length(slope)), 1e-6);
        }
      }
    }
  }
}

TEST(Spline, CatmullRomOptionsSetTheTangents) {
  const struct {
    const char* promise;
    SplineSpec<double> spec;
    double u, want;
  } cases[] = {
      {"a mirrored end", {.points = {0, 2, 8}, .alpha = 0}, 0, 2},
      {"a repeated start", {.points = {0, 2, 8}, .alpha = 0, .ends = SplineEnds::kRepeat}, 0, 1},
      {"a repeated end", {.points = {0, 2, 8}, .alpha = 0, .ends = SplineEnds::kRepeat}, 2, 3},
      {"the scale multiplies", {.points = {0, 2, 8}, .alpha = 0, .tangent_scale = 0.5}, 1, 2},
      {"a zero gap takes the segment's own", {.points = {0, 0, 8, 9}}, 1, 4},
      {"a segment with no gap stands still", {.points = {0, 1, 1, 9}}, 1.25, 0},
  };
  for (const auto& c : cases) EXPECT_DOUBLE_EQ(Compile(c.spec).Tangent(c.u), c.want) << c.promise;
}

TEST(Spline, PassesThroughItsPointsBitForBit) {
  std::mt19937_64 random(2);
  for (const SplineKind kind : {kCatmullRom, kLinear, kQuadratic, kCubic, kBezier, kHermite}) {
    for (const bool closed : {false, true}) {
      SplineSpec<Vec2> spec = RandomSpec<Vec2>(random, kind, closed);
      spec.points[0][1] = -0.0;
      const Spline<Vec2> spline = Compile(spec);
      const int stride = 6 / spline.segment_count();
      for (int i = 0; i <= spline.segment_count(); ++i) {
        const Vec2& want = spec.points[i * stride % spec.points.size()];
        EXPECT_TRUE(SameBits(spline.At(i), want));
        EXPECT_TRUE(SameBits(spline.AtDistance(spline.DistanceAt(i)), want));
      }
      EXPECT_EQ(spline.DistanceAt(0), 0);
      EXPECT_EQ(spline.DistanceAt(spline.segment_count()), spline.length());
    }
  }
}

TEST(Spline, ClampsWhenOpenAndWrapsWhenClosed) {
  const Spline<Vec2> open = Compile<Vec2>(kLinear, {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {0, 0}});
  const Spline<Vec2> closed = Compile<Vec2>(kLinear, {{0, 0}, {2, 0}, {2, 2}, {0, 2}}, true);
  const struct {
    double u, when_open, when_closed;
  } cases[] = {{-0.5, 0, 3.5}, {4, 4, 4},     {4.5, 4, 0.5},     {8, 4, 0},          {-4, 0, 0},
               {401, 4, 1},    {1e300, 4, 0}, {kInfinity, 4, 0}, {-kInfinity, 0, 0}, {kNan, 0, 0}};
  for (const auto& c : cases) {
    for (const Spline<Vec2>* spline : {&open, &closed}) {
      SCOPED_TRACE(c.u);
      const double want = spline->closed() ? c.when_closed : c.when_open;
      EXPECT_TRUE(SameBits(spline->NormalizeU(c.u), want));
      EXPECT_EQ(spline->NormalizeDistance(2 * c.u), 2 * want);
      EXPECT_EQ(spline->UAt(2 * c.u), want);
      EXPECT_EQ(spline->DistanceAt(c.u), 2 * want);
      EXPECT_EQ(spline->At(c.u), open.At(want));
      EXPECT_EQ(spline->AtUFraction(c.u / 4), open.At(want));
      EXPECT_EQ(spline->AtDistanceFraction(c.u / 4), open.At(want));
      EXPECT_EQ(spline->DirectionAtDistance(2 * c.u), open.Direction(want));
    }
  }
}

TEST(Spline, FractionsOfUAndOfDistanceDiffer) {
  const Spline<double> spline = Compile<double>(kLinear, {0, 1, 9});
  EXPECT_EQ(spline.AtUFraction(0.5), 1);
  EXPECT_EQ(spline.AtDistanceFraction(0.5), 4.5);
  EXPECT_EQ(spline.TangentAtDistance(4.5), 8);
  const SplinePose<double> pose = spline.PoseAtDistance(5);
  EXPECT_EQ(pose.u, 1.5);
  EXPECT_EQ(pose.position, 5);
  EXPECT_EQ(pose.direction, 1);
}

TEST(Spline, HasADirectionEverywhere) {
  const std::vector<Vec2> corner = {{0, 0}, {1, 0}, {1, 1}};
  const std::vector<Vec2> pause = {{0, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 1}};
  const std::vector<Vec2> cusp = {{0, 0}, {0.7, 0.7}, {0, 0.7}, {0.7, 0}};
  const struct {
    const char* promise;
    SplineKind kind;
    std::vector<Vec2> points;
    double u;
    Vec2 want;
    bool closed = false;
  } cases[] = {
      {"a corner is outgoing", kLinear, corner, 1, {0, 1}},
      {"the end is incoming", kLinear, corner, 2, {0, 1}},
      {"a cusp is outgoing", kCubic, cusp, 0.5, {0, -1}},
      {"just before a cusp", kCubic, cusp, 0.5 - 1e-13, {0, 1}},
      {"a handle on the start", kCubic, {{0, 0}, {0, 0}, {3, 4}, {9, 0}}, 0, {0.6, 0.8}},
      {"a handle on the end", kCubic, {{9, 0}, {0, 0}, {3, 4}, {3, 4}}, 1, {0.6, 0.8}},
      {"just before that end", kCubic, {{9, 0}, {0, 0}, {3, 4}, {3, 4}}, 1 - 2e-16, {0.6, 0.8}},
      {"both handles on the end", kCubic, {{0, 0}, {3, 4}, {3, 4}, {3, 4}}, 1, {0.6, 0.8}},
      {"a tripled end", kBSpline, {{0.1, 0}, {0.1, 0.3}, {0.1, 0.3}, {0.1, 0.3}}, 1, {0, 1}},
      {"a pause looks back when that is nearer", kLinear, pause, 1.5, {1, 0}},
      {"and ahead when both are as near", kLinear, pause, 2.5, {0, 1}},
      {"a pause at the end", kLinear, {{0, 0}, {0, -1}, {0, -1}}, 2, {0, -1}},
      {"a pause at the start", kLinear, {{0, 0}, {0, 0}, {0, 0}, {0, 1}, {1, 1}}, 0, {0, 1}},
      {"across the seam", kLinear, {{0, 0}, {0, 0}, {0, 0}, {0, 1}}, 0, {0, -1}, true},
      {"nothing moves", kCatmullRom, {{3, 4}, {3, 4}, {3, 4}}, 1, {1, 0}},
      {"squares underflow", kLinear, {{0, 0}, {3e-200, 4e-200}}, 0.5, {0.6, 0.8}},
      {"due -X", kQuadratic, {{1, 0}, {0, 0}, {0, 0}}, 1, {-1, 0}},
  };
  for (const auto& c : cases) {
    const Spline<Vec2> spline = Compile(c.kind, c.points, c.closed);
    EXPECT_LT(Gap(spline.Direction(c.u), c.want), 2e-3) << c.promise;
    EXPECT_NEAR(Length(spline.Direction(c.u)), 1, 1e-15) << c.promise;
    EXPECT_NEAR(spline.Heading(c.u), std::atan2(c.want[1], c.want[0]), 2e-3) << c.promise;
  }
}

TEST(Spline, OnePointRepeatedStaysThere) {
  for (const SplineKind kind : kAllSplineKinds) {
    for (const bool closed : {false, true}) {
      const size_t count = closed ? 6 : 7;
      const Vec2 point{0.1, 0.7};
      const Spline<Vec2> spline = Compile<Vec2>(
          {kind, closed, std::vector<Vec2>(count, point), std::vector<Vec2>(count, {0, 0})});
      EXPECT_EQ(spline.length(), 0);
      EXPECT_EQ(spline.At(0.3), point);
      EXPECT_EQ(spline.AtDistance(1), point);
      EXPECT_EQ(spline.DistanceAt(0.3), 0);
      EXPECT_EQ(spline.HeadingAtDistance(1), 0);
      EXPECT_EQ(spline.Bounds().min, point);
      EXPECT_EQ(spline.Bounds().max, point);
    }
  }
}

TEST(Spline, BoundsAreTight) {
  // x is 3t(1 - t)(1 - 2t), whose extremes are at plus and minus sqrt(3) / 6.
  const Box<Vec2> box = Compile<Vec2>(kCubic, {{0, 0}, {1, 4}, {-1, 4}, {0, 0}}).Bounds();
  EXPECT_LT(Gap(box.min, {-std::sqrt(3) / 6, 0}), 1e-15);
  EXPECT_LT(Gap(box.max, {std::sqrt(3) / 6, 3}), 1e-15);

  std::mt19937_64 random(3);
  for (const SplineKind kind : kAllSplineKinds) {
    const Spline<double> spline = Compile(RandomSpec<double>(random, kind, true));
    Box<double> seen{kInfinity, -kInfinity};
    for (int i = 0; i <= 6000; ++i) {
      seen.min = std::min(seen.min, spline.AtUFraction(i / 6000.0));
      seen.max = std::max(seen.max, spline.AtUFraction(i / 6000.0));
    }
    EXPECT_NEAR(spline.Bounds().min, seen.min, 1e-5);
    EXPECT_NEAR(spline.Bounds().max, seen.max, 1e-5);
  }
}

TEST(Spline, RefusesBadInputByField) {
  const std::vector<Vec2> two = {{0, 0}, {1, 1}};
  const auto many = [](size_t count) { return std::vector<Vec2>(count, {1, 2}); };
  const struct {
    SplineSpec<Vec2> spec;
    const char* want;
  } cases[] = {
      {{.points = many(0)}, "points: a CATMULL_ROM spline needs at least 2 points, got 0"},
      {{kLinear, true, many(1)}, "points: a LINEAR spline needs at least 2 points, got 1"},
      {{kQuadratic, false, many(4)}, "points: an open QUADRATIC spline needs 2n+1 points"},
      {{kCubic, false, many(1)}, "points: an open CUBIC spline needs 3n+1 points"},
      {{kCubic, true, many(4)}, "points: a closed CUBIC spline needs 3n points"},
      {{kBezier, false, many(33)}, "points: a BEZIER spline needs 2 to 32 points, got 33"},
      {{kBSpline, true, many(3)}, "points: a BSPLINE spline needs at least 4 points, got 3"},
      {{static_cast<SplineKind>(7), false, two}, "kind: "},
      {{.points = {{0, 0}, {1, kNan}}}, "points[1].position: must be finite, got nan"},
      {{kHermite, false, two, many(1)}, "points[1].tangent: a HERMITE spline needs one for each"},
      {{kHermite, false, two, {{kInfinity, 0}, {0, 0}}}, "points[0].tangent: must be finite"},
      {{.points = two, .alpha = -1}, "alpha: must be from 0 to 1, got -1"},
      {{.points = two, .alpha = kNan}, "alpha: must be from 0 to 1, got nan"},
      {{.points = two, .tangent_scale = kInfinity}, "tangent_scale: must be finite, got inf"},
      {{.points = two, .tangent_scale = 1e308}, "points[0]: the segment that begins here is too"},
      {{.points = {{1e308, 0}, {-1e308, 0}}, .alpha = 0.3}, "points[0]: "},
      {{kQuadratic, false, {{0, 0}, {1, 0}, {2, 0}, {1e308, 0}, {0, 0}}}, "points[2]: "},
  };
  for (const auto& c : cases) {
    const Result<Spline<Vec2>> spline = Spline<Vec2>::Create(c.spec);
    ASSERT_FALSE(spline) << c.want;
    EXPECT_EQ(spline.error().code, ErrorCode::kInvalidArgument);
    EXPECT_TRUE(spline.error().message.starts_with(c.want)) << spline.error().message;
  }
}

// A user's type that has only what the concept asks for: no default constructor, and no equality.
template <typename Number>
struct Offset {
  Offset(double east_of, double north_of) : east(east_of), north(north_of) {}
  Offset operator+(const Offset& other) const { return {east + other.east, north + other.north}; }
  Offset operator-(const Offset& other) const { return {east - other.east, north - other.north}; }
  Offset operator*(double factor) const { return {east * factor, north * factor}; }
  Offset operator/(double divisor) const { return {east / divisor, north / divisor}; }
  [[nodiscard]] Number length() const { return std::hypot(east, north); }

  Number east, north;
};

TEST(Spline, WorksForAUsersOwnType) {
  using Own = Offset<double>;
  const CubicBezier<Own> arch{{0, 0}, {0, 4}, {4, 4}, {4, 0}};
  EXPECT_EQ(Gap(arch.Split(0.5).second.p0, {2, 3}), 0);

  const Spline<Own> spline = Compile<Own>(kCubic, {arch.p0, arch.p1, arch.p2, arch.p3});
  EXPECT_NEAR(spline.length(), 8, 1e-9);
  EXPECT_LT(Gap(spline.Direction(1), {0, -1}), 1e-15);
  EXPECT_EQ(Gap(spline.Segment(0).Tangent(0), {0, 12}), 0);
  std::vector<Own> baked(3, {9, 9});
  spline.BakeEven(0, spline.length(), 3, 0, baked);
  EXPECT_LT(Gap(baked[1], {2, 3}), 8e-8);
  EXPECT_EQ(Gap(baked[2], {4, 0}), 0);

  EXPECT_NEAR(Compile<Own>(kCatmullRom, {{0, 0}, {3, 4}, {9, 12}}).length(), 15, 1e-9);
  EXPECT_FALSE(Spline<Own>::Create({.points = {{0, 0}, {kNan, 0}}}));
}

TEST(Spline, BoundsItsWorkAndOwnsUpWhenATypeIsTooCoarse) {
  using Coarse = Offset<float>;
  const Spline<Coarse> spline = Compile<Coarse>(kCubic, {{0, 0}, {0, 4}, {4, 4}, {4, 0}});
  EXPECT_LE(std::abs(spline.length() - 8), 1e-6);
  EXPECT_GT(spline.length_error(), 8e-9);
  EXPECT_LT(spline.length_error(), 1e-5);
  EXPECT_LT(spline.HeapBytes(), 32'000U);
}

}  // namespace
}  // namespace curvecast
