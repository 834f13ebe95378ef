// Which way round cubic rotation keys go.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "curvecast/core/bake/reduce.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/track.h"

namespace curvecast {
namespace {

Vec4 DegreesAboutZ(double degrees) {
  return {0, 0, std::sin(degrees * kPi / 360), std::cos(degrees * kPi / 360)};
}

// 100 ms apart.
std::vector<Key<Vec4>> KeysAtDegrees(const std::vector<double>& angles, Interp interp) {
  std::vector<Key<Vec4>> keys;
  keys.reserve(angles.size());
  for (const double degrees : angles) {
    keys.push_back({100.0 * static_cast<double>(keys.size()), DegreesAboutZ(degrees), interp});
  }
  return keys;
}

Track<Vec4> RotatingBy(const std::vector<Key<Vec4>>& keys, bool smooth_loop = false) {
  return Track<Vec4>::Create(keys, Wrap::kClamp, {.smooth_loop = smooth_loop, .rotation = true})
      .value();
}

double GapInEitherSign(const Vec4& a, const Vec4& b) {
  return std::min(Length(a - b), Length(a + b));
}

TEST(CubicRotation, TakesTheShortWay) {
  const auto track = RotatingBy(KeysAtDegrees({150, 170, -170, -150}, Interp::kCubic));
  EXPECT_LT(GapInEitherSign(track.At(150), {0, 0, 1, 0}), 1e-12);
  for (int ms = 0; ms <= 300; ms += 5) {
    EXPECT_LT(GapInEitherSign(track.At(ms), DegreesAboutZ(150 + ms / 5.0)), 1e-3) << ms;
  }
}

TEST(CubicRotation, LeavesHermiteKeysAndPlainNumbersAsTheyAreGiven) {
  const auto hermite = RotatingBy(KeysAtDegrees({170, -170}, Interp::kHermite));
  EXPECT_LT(Length(hermite.At(50) - Vec4{0, 0, 0, 1}), 1e-12);
  const auto plain = Track<Vec4>::Create(KeysAtDegrees({170, -170}, Interp::kCubic), Wrap::kClamp);
  EXPECT_NEAR(plain->At(50)[2], 0, 1e-12);
}

TEST(CubicRotation, KeepsSpinningOneWayInHalfTurns) {
  std::vector<Key<Vec4>> keys = KeysAtDegrees({0, 180, 360, 540, 720}, Interp::kCubic);
  keys[1].value[3] = -4.371139e-8;  // The cosine of a right angle, in floats.
  for (const int i : {0, 1, 2, 3}) {
    EXPECT_LT(Length(RotatingBy(keys, true).At(100 * i + 50) - DegreesAboutZ(180 * i + 90)), 1e-6);
  }
}

TEST(CubicRotation, IsTheSameWhateverTheSignsOfItsKeys) {
  std::mt19937_64 random(31);
  std::uniform_real_distribution<double> number(-1, 1);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Key<Vec4>> keys;
    for (int i = 0; i < 2 + trial % 6; ++i) {
      // All within a quarter of a turn of no rotation, so that these signs are the short way.
      const Vec4 value = {number(random), number(random), number(random), 2};
      const auto interp = random() % 4 == 0 ? Interp::kLinear : Interp::kCubic;
      keys.push_back({100.0 * (i == 3 && trial % 4 == 0 ? 2 : i), value, interp});
    }
    const bool smooth_loop = trial % 2 == 0;
    const auto want = RotatingBy(keys, smooth_loop);
    for (Key<Vec4>& key : keys) key.value = key.value * (random() % 2 == 0 ? 1.0 : -1.0);
    const auto got = RotatingBy(keys, smooth_loop);
    const TrackOptions options = {.smooth_loop = smooth_loop, .rotation = true};
    const auto reduced = RotatingBy(ReduceKeys<Vec4>(keys, options, 0.3).value().keys);
    for (int ms = 0; ms < 600; ms += 7) {
      ASSERT_LT(GapInEitherSign(got.At(ms), want.At(ms)), 1e-12) << trial << " at " << ms;
      ASSERT_LT(GapInEitherSign(got.Rate(ms), want.Rate(ms)), 1e-12) << trial << " at " << ms;
      ASSERT_LT(GapInEitherSign(reduced.At(ms), want.At(ms)), 0.15) << trial << " at " << ms;
    }
  }
}

TEST(CubicRotation, IsReducedAcrossAChangeOfSign) {
  const auto keys = KeysAtDegrees({130, 150, 170, -170, -150, -130}, Interp::kCubic);
  EXPECT_EQ(ReduceKeys<Vec4>(keys, {.rotation = true}, 0.01).value().keys.size(), 2);
}

}  // namespace
}  // namespace curvecast
