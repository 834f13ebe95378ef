#include "curvecast/core/tracks/ease.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace curvecast {
namespace {

TEST(Eased, MatchesValuesWorkedByHand) {
  const double root_half = std::sqrt(0.5);
  const struct {
    Ease ease;
    double t;
    double want;
  } cases[] = {
      {Ease::kQuadIn, 0.25, 1.0 / 16},
      {Ease::kQuadOut, 0.25, 7.0 / 16},
      {Ease::kQuadInOut, 0.75, 7.0 / 8},
      {Ease::kCubicIn, 0.25, 1.0 / 64},
      {Ease::kCubicOut, 0.25, 37.0 / 64},
      {Ease::kCubicInOut, 0.25, 1.0 / 16},
      {Ease::kQuartIn, 0.25, 1.0 / 256},
      {Ease::kQuartOut, 0.25, 175.0 / 256},
      {Ease::kQuartInOut, 0.75, 31.0 / 32},
      {Ease::kQuintIn, 0.25, 1.0 / 1024},
      {Ease::kQuintOut, 0.25, 781.0 / 1024},
      {Ease::kQuintInOut, 0.25, 1.0 / 64},
      {Ease::kSineIn, 2.0 / 3, 0.5},
      {Ease::kSineOut, 0.5, root_half},
      {Ease::kSineInOut, 1.0 / 3, 0.25},
      {Ease::kExpoIn, 0.7, 1.0 / 8},
      {Ease::kExpoOut, 0.2, 0.75},
      {Ease::kExpoInOut, 0.6, 7.0 / 8},
      {Ease::kCircIn, 0.6, 0.2},
      {Ease::kCircOut, 0.2, 0.6},
      {Ease::kCircInOut, 0.3, 0.1},
      {Ease::kBackIn, 0.5, -0.0876975},
      {Ease::kBackOut, 0.5, 1.0876975},
      {Ease::kBackInOut, 0.25, -0.09968184375},
      {Ease::kElasticIn, 0.7, 1.0 / 8},
      {Ease::kElasticOut, 0.15, 1 + root_half / 2},
      {Ease::kElasticInOut, 0.275, root_half / 32},
      {Ease::kBounceIn, 5.0 / 11, 0.25},
      {Ease::kBounceOut, 0.2, 0.3025},
      {Ease::kBounceOut, 9.0 / 11, 15.0 / 16},
      {Ease::kBounceOut, 21.0 / 22, 63.0 / 64},
      {Ease::kBounceInOut, 0.6, 0.65125},
  };
  for (const auto& c : cases) {
    EXPECT_NEAR(Eased(c.ease, c.t), c.want, 1e-14) << "ease " << static_cast<int>(c.ease);
  }
}

TEST(Eased, IsExactAtAndBeyondTheEnds) {
  for (int number = 0; number < kEaseCount; ++number) {
    const auto ease = static_cast<Ease>(number);
    for (const double t : {0.0, -1.0, std::nan("")}) EXPECT_EQ(Eased(ease, t), 0) << number;
    for (const double t : {1.0, 2.0, HUGE_VAL}) EXPECT_EQ(Eased(ease, t), 1) << number;
  }
}

TEST(EaseRate, IsTheSlopeOfTheCurve) {
  for (int number = 0; number < kEaseCount; ++number) {
    const auto ease = static_cast<Ease>(number);
    for (int step = 0; step < 50; ++step) {
      const double t = (step + 0.5) / 50;
      const double slope = (Eased(ease, t + 1e-7) - Eased(ease, t - 1e-7)) / 2e-7;
      EXPECT_NEAR(EaseRate(ease, t), slope, 1e-6) << number << " at " << t;
    }
    for (const double t : {-0.1, 1.1, std::nan("")}) EXPECT_EQ(EaseRate(ease, t), 0) << number;
  }
}

TEST(EaseRate, IsOneSidedAtTheEndsAndFinite) {
  EXPECT_EQ(EaseRate(Ease::kQuadIn, 1), 2);
  EXPECT_EQ(EaseRate(Ease::kCubicOut, 0), 3);
  EXPECT_EQ(EaseRate(Ease::kCircIn, 0), 0);
  EXPECT_DOUBLE_EQ(EaseRate(Ease::kCircIn, 1), kSteepestEase);
  EXPECT_DOUBLE_EQ(EaseRate(Ease::kCircOut, 0), kSteepestEase);
  EXPECT_DOUBLE_EQ(EaseRate(Ease::kCircInOut, 0.5), kSteepestEase);
}

TEST(EaseBounds, AreWhatAFineScanFinds) {
  constexpr int kSteps = 20'000;
  for (int number = 0; number < kEaseCount; ++number) {
    const auto ease = static_cast<Ease>(number);
    double least = 0;
    double greatest = 1;
    for (int step = 0; step < kSteps; ++step) {
      const double progress = Eased(ease, static_cast<double>(step) / kSteps);
      least = std::min(least, progress);
      greatest = std::max(greatest, progress);
    }
    EXPECT_NEAR(EaseBounds(ease).first, least, 1e-6) << number;
    EXPECT_NEAR(EaseBounds(ease).second, greatest, 1e-6) << number;
  }
}

}  // namespace
}  // namespace curvecast
