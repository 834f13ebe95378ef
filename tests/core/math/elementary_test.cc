#include "curvecast/core/math/elementary.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace curvecast {
namespace {

// The C library's long double functions are the independent reference.
void ExpectWithinUlps(double got, long double want, double ulps, double input) {
  ASSERT_LE(std::abs(got - want), std::abs(want) * ulps * 0x1p-52) << "at " << input;
}

TEST(Elementary, AgreesWithTheCLibraryToAFewUlp) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> spread(-100, 100);
  for (int i = 0; i < 20000 && !HasFailure(); ++i) {
    const double a = spread(random);
    const double b = spread(random);
    ExpectWithinUlps(Sin(a), sinl(a), 2, a);
    ExpectWithinUlps(Cos(a), cosl(a), 2, a);
    ExpectWithinUlps(Atan2(a, b), atan2l(a, b), 3, a);
    ExpectWithinUlps(Exp2(a), exp2l(a), 2, a);
    ExpectWithinUlps(Log2(std::abs(a)), log2l(std::abs(a)), 3, a);
    ExpectWithinUlps(Pow(std::abs(a), b / 100), powl(std::abs(a), b / 100), 16, a);
  }
}

TEST(Elementary, IsExactWhereItSaysSo) {
  EXPECT_EQ(Sin(0), 0);
  EXPECT_EQ(Cos(0), 1);
  EXPECT_EQ(Exp2(-10), 1.0 / 1024);
  EXPECT_EQ(Log2(4096), 12);
  EXPECT_EQ(Pow(0, 0), 1);
  EXPECT_EQ(Pow(0, 0.3), 0);
  EXPECT_EQ(Pow(49, 0.5), 7);
  EXPECT_EQ(Atan2(0, 0), 0);
  EXPECT_EQ(Atan2(1, 0), kPi / 2);
  EXPECT_EQ(Atan2(-0.0, -1), kPi);
}

TEST(Elementary, StaysInRangeForHugeAngles) {
  EXPECT_LE(std::abs(Sin(1e300)), 1);
  EXPECT_NEAR(Cos(1e9), std::cos(1e9), 1e-7);
  EXPECT_TRUE(std::isnan(Sin(INFINITY)));
}

}  // namespace
}  // namespace curvecast
