#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/math/even_step.h"
#include "curvecast/core/math/internal/highway_targets.h"
#include "curvecast/tests/core/curves/sample_splines.h"

// This comes after the choice of targets.
#include <hwy/targets.h>

namespace curvecast {
namespace {

// Runs each test on every instruction set that this processor has.
class SplineBatch : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Targets, SplineBatch,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

// A stretch in random order, one in rising order and one in falling, with awkward values among
// them.
std::vector<double> Queries(std::mt19937_64& random, double end, std::vector<double> awkward) {
  using Limits = std::numeric_limits<double>;
  awkward.insert(awkward.end(),
                 {-0.0, -end, 2.5 * end, std::nextafter(end, 0), Limits::denorm_min(),
                  Limits::max(), Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  std::vector<double> queries(1501);
  for (double& query : queries) query = Between(random, 0, end);
  std::sort(queries.begin() + 300, queries.begin() + 900);
  std::sort(queries.rbegin(), queries.rbegin() + 601);
  for (const double value : awkward) queries[random() % queries.size()] = value;
  return queries;
}

template <typename T>
void ExpectSameAsSingleCalls(std::mt19937_64& random, const Spline<T>& spline) {
  std::vector<double> whole_u;
  std::vector<double> joints;
  for (int i = 0; i <= spline.segment_count(); ++i) {
    whole_u.push_back(i);
    joints.insert(joints.end(), {spline.DistanceAt(i), std::nextafter(spline.DistanceAt(i), 0)});
  }
  const std::vector<double> u = Queries(random, spline.segment_count(), whole_u);
  const std::vector<double> distances = Queries(random, spline.length(), joints);
  std::vector<T> at_u(u.size());
  std::vector<T> at_distance(u.size());
  std::vector<double> u_at(u.size());
  spline.At(u, at_u);
  spline.AtDistance(distances, at_distance);
  spline.UAt(distances, u_at);
  for (size_t i = 0; i < u.size(); ++i) {
    ASSERT_TRUE(SameBits(at_u[i], spline.At(u[i]))) << "u " << u[i];
    ASSERT_TRUE(SameBits(at_distance[i], spline.AtDistance(distances[i]))) << distances[i];
    ASSERT_TRUE(SameBits(u_at[i], spline.UAt(distances[i]))) << distances[i];
  }
}

template <typename T>
void ExpectEveryKindSame(std::mt19937_64& random) {
  for (const SplineKind kind : kAllSplineKinds) {
    for (const bool closed : {false, true}) {
      SplineSpec<T> spec = RandomSpec<T>(random, kind, closed);
      spec.points[3] = spec.points[2];
      Component(spec.points[1], 0) = -0.0;
      ExpectSameAsSingleCalls(random, Compile(spec));
    }
  }
  ExpectSameAsSingleCalls(random, Compile(SplineKind::kCatmullRom, std::vector<T>(3)));
}

TEST_P(SplineBatch, GivesTheSameBitsAsSingleCalls) {
  std::mt19937_64 random(9);
  ExpectEveryKindSame<double>(random);
  ExpectEveryKindSame<Vec2>(random);
  ExpectEveryKindSame<Vec3>(random);
  ExpectEveryKindSame<Vec4>(random);
}

template <typename T>
void ExpectDenseBakesSameAsSingleCalls(const Spline<T>& spline) {
  const double length = spline.length();
  const double joint = spline.DistanceAt(1);
  const struct {
    double from, to;
  } ranges[] = {{0, length},
                {-length / 4, 1.25 * length},
                // Steps finer than a double, so that many distances are the joint itself.
                {std::nextafter(joint, 0), std::nextafter(joint, length)}};
  std::vector<T> baked(1024 * spline.segment_count() + 1);
  for (const auto& [from, to] : ranges) {
    spline.BakeEven(from, to, baked.size(), 0, baked);
    for (size_t i = 0; i < baked.size(); ++i) {
      ASSERT_TRUE(SameBits(baked[i], spline.AtDistance(EvenStep(from, to, baked.size(), i))))
          << kDimensions<T> << "D from " << from << ", point " << i;
    }
  }
}

TEST_P(SplineBatch, DenseBakesGiveTheSameBitsAsSingleCalls) {
  std::mt19937_64 random(11);
  for (const SplineKind kind : kAllSplineKinds) {
    ExpectDenseBakesSameAsSingleCalls(Compile(RandomSpec<double>(random, kind, false, 13)));
    ExpectDenseBakesSameAsSingleCalls(Compile(RandomSpec<Vec2>(random, kind, true, 12)));
    ExpectDenseBakesSameAsSingleCalls(Compile(RandomSpec<Vec3>(random, kind, false, 13)));
    ExpectDenseBakesSameAsSingleCalls(Compile(RandomSpec<Vec4>(random, kind, true, 12)));
  }
  // Points fall right on the joints, where only a copy keeps the sign of zero.
  ExpectDenseBakesSameAsSingleCalls(
      Compile<Vec2>(SplineKind::kLinear, {{0, 0}, {1, -0.0}, {1, 1}, {1, 1}, {-0.0, 1}}));
}

TEST_P(SplineBatch, BakesTheSamePointsHoweverTheBakeIsCut) {
  std::mt19937_64 random(10);
  const Spline<Vec3> spline = Compile(RandomSpec<Vec3>(random, SplineKind::kCatmullRom, true));
  const double length = spline.length();
  const struct {
    double from, to;
    uint64_t count, first;
    size_t size;
  } cases[] = {{0, length, 1, 0, 1},
               {0, length, 2, 0, 2},
               {0, length, 9, 4, 0},
               {0, length, 5000, 0, 5000},
               {0, length, 5000, 1, 4998},
               {0, length, 5000, 4737, 263},
               {length, 0, 3001, 7, 2000},
               {-length, 2 * length, 3001, 0, 3001},
               {1, 1, 600, 0, 600},
               {-1e308, 1e308, 600, 0, 600},
               {0, length, 1ULL << 40, 1ULL << 39, 600},
               {0, length, 1ULL << 60, 1ULL << 59, 600}};
  for (const auto& c : cases) {
    std::vector<Vec3> by_distance(c.size);
    std::vector<Vec3> by_u(c.size);
    spline.BakeEven(c.from, c.to, c.count, c.first, by_distance);
    spline.BakeEvenInU(c.from, c.to, c.count, c.first, by_u);
    for (size_t i = 0; i < c.size; ++i) {
      const double step = EvenStep(c.from, c.to, c.count, c.first + i);
      ASSERT_TRUE(SameBits(by_distance[i], spline.AtDistance(step))) << c.count << " " << i;
      ASSERT_TRUE(SameBits(by_u[i], spline.At(step))) << c.count << " " << i;
    }
  }
}

TEST(EvenStep, HitsBothEndsAndRoundNumbersExactly) {
  EXPECT_EQ(EvenStep(0.1, 0.7, 4, 0), 0.1);
  EXPECT_EQ(EvenStep(0.7, 0.1, 4, 3), 0.1);
  EXPECT_EQ(EvenStep(5, 9, 1, 0), 5);
  EXPECT_EQ(EvenStep(0, 1, 11, 3), 0.3);
  EXPECT_EQ(EvenStep(0, 490, 50, 1), 10);
  EXPECT_EQ(EvenStep(-1e308, 1e308, 3, 1), 0);
}

}  // namespace
}  // namespace curvecast
