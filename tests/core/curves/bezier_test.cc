#include "curvecast/core/curves/bezier.h"

#include <gtest/gtest.h>

#include <type_traits>

#include "curvecast/core/curves/hermite_segment.h"
#include "curvecast/tests/core/curves/sample_splines.h"

namespace curvecast {
namespace {

static_assert(std::is_trivially_copyable_v<CubicBezier<Vec3>>);
static_assert(std::is_trivially_copyable_v<BezierCurve<Vec3>>);

constexpr double kSomeT[] = {0, 0.1, 0.37, 0.5, 0.9, 1};

// Each part of a split must retrace its share of the whole.
template <typename Curve>
void ExpectSplitRetraces(const Curve& curve) {
  for (const double cut : kSomeT) {
    const auto parts = curve.Split(cut);
    EXPECT_EQ(parts.first.At(1), parts.second.At(0));
    for (const double t : kSomeT) {
      EXPECT_LT(Gap(parts.first.At(t), curve.At(cut * t)), 1e-13);
      EXPECT_LT(Gap(parts.second.At(t), curve.At(cut + (1 - cut) * t)), 1e-13);
    }
  }
}

TEST(QuadraticBezier, TracesAParabolaAlsoAsACubic) {
  const QuadraticBezier<Vec2> curve{{0, 0}, {0.5, 0}, {1, 1}};
  for (const double t : kSomeT) {
    EXPECT_LT(Gap(curve.At(t), {t, t * t}), 1e-15);
    EXPECT_LT(Gap(curve.Tangent(t), {1, 2 * t}), 1e-15);
    EXPECT_LT(Gap(curve.ToCubic().At(t), {t, t * t}), 1e-15);
  }
  ExpectSplitRetraces(curve);
}

TEST(CubicBezier, TracesTheTwistedCubic) {
  const CubicBezier<Vec3> curve{{0, 0, 0}, {1, 0, 0}, {2, 1, 0}, {3, 3, 1}};
  for (const double t : kSomeT) {
    EXPECT_LT(Gap(curve.At(t), {3 * t, 3 * t * t, t * t * t}), 2e-15);
    EXPECT_LT(Gap(curve.Tangent(t), {3, 6 * t, 3 * t * t}), 2e-15);
  }
  ExpectSplitRetraces(curve);
}

TEST(CubicBezier, EndsExactlyOnItsEndPoints) {
  const CubicBezier<double> curve{0.1, 7.3, -2.9, 0.7};
  EXPECT_EQ(curve.At(0), 0.1);
  EXPECT_EQ(curve.At(1), 0.7);
}

TEST(BezierCurve, TracesAPowerAtEveryDegree) {
  for (int degree = 1; degree <= 32; ++degree) {
    std::vector<Vec2> points;
    for (int i = 0; i <= degree; ++i) points.push_back({1.0 * i / degree, i == degree ? 1.0 : 0.0});
    const BezierCurve<Vec2> curve(points);
    for (const double t : kSomeT) {
      const Vec2 want{t, std::pow(t, degree)};
      EXPECT_LT(Gap(curve.At(t), want), 1e-14);
      EXPECT_LT(Gap(curve.Tangent(t), {1, degree * std::pow(t, degree - 1)}), 1e-13);
      if (degree <= 3) {
        EXPECT_LT(Gap(curve.ToCubic().At(t), want), 1e-14);
      }
    }
    ExpectSplitRetraces(curve);
  }
}

TEST(HermiteSegment, KeepsItsEndsAndTangentsAsACubic) {
  const CubicBezier<double> cubic = HermiteSegment<double>{1, 6, 2, -9}.ToCubic();
  EXPECT_EQ(cubic.At(0), 1);
  EXPECT_EQ(cubic.Tangent(0), 6);
  EXPECT_EQ(cubic.At(1), 2);
  EXPECT_EQ(cubic.Tangent(1), -9);
}

TEST(HermiteSegment, UniformCatmullRomTakesHalfTheStepBetweenNeighbours) {
  const auto segment = HermiteSegment<double>::CatmullRom(0, 1, 4, 9, 0);
  EXPECT_EQ(segment.start_tangent, 2);
  EXPECT_EQ(segment.end_tangent, 4);
}

}  // namespace
}  // namespace curvecast
