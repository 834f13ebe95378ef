#include "curvecast/core/math/quaternion.h"

#include <gtest/gtest.h>

#include <random>

namespace curvecast {
namespace {

Quaternion AboutZ(double angle) { return {0, 0, std::sin(angle / 2), std::cos(angle / 2)}; }

TEST(Quaternion, SlerpsTheShortWayAtAnEvenRate) {
  for (const double t : {-0.2, 0.0, 0.3, 1.0}) {
    EXPECT_LT(Length(Slerp(AboutZ(0.5), AboutZ(2.5) * -1, t) - AboutZ(0.5 + 2 * t)), 1e-15);
    const Vec4 rate = {0, 0, std::cos(0.25 + t), -std::sin(0.25 + t)};
    EXPECT_LT(Length(SlerpRate(AboutZ(0.5), AboutZ(2.5), t) - rate), 1e-15);
  }
  EXPECT_EQ(Slerp(kNoRotation, kNoRotation, 0.5), kNoRotation);
}

TEST(Quaternion, ComposesInOrder) {
  const Quaternion quarter_about_x = Normalized({1e200, 0, 0, 1e200});
  const Quaternion both = Compose(quarter_about_x, AboutZ(std::acos(0)));
  EXPECT_LT(Length(Rotate(both, {1, 0, 0}) - Vec3{0, 0, 1}), 1e-15);
  EXPECT_LT(Length(Rotate(Inverse(both), {0, 0, 1}) - Vec3{1, 0, 0}), 1e-15);
}

TEST(Quaternion, FacingTurnsTheAxesOntoTheFrame) {
  std::mt19937_64 random(2);
  std::normal_distribution<double> normal;
  for (int i = 0; i < 1000; ++i) {
    const Quaternion q =
        Normalized({normal(random), normal(random), normal(random), normal(random)});
    const Quaternion got = Facing(Rotate(q, {0, 0, 1}), Rotate(q, {0, 1, 0}));
    ASSERT_LT(Length(got - (q[3] < 0 ? q * -1 : q)), 1e-14);
  }
}

}  // namespace
}  // namespace curvecast
