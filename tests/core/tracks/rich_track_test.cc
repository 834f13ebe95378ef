// Rates, Hermite keys, smooth loops and rotations.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "curvecast/core/tracks/track.h"

namespace curvecast {
namespace {

using Keys = std::vector<Key<double>>;
using Rotations = std::vector<Key<Vec4>>;

constexpr double kHalfTurn = std::numbers::pi;
constexpr TrackOptions kRotation = {.rotation = true};
constexpr TrackOptions kSmooth = {.smooth_loop = true};

template <typename T>
Track<T> Make(const std::vector<Key<T>>& keys, TrackOptions options = {}) {
  return Track<T>::Create(keys, Wrap::kClamp, options).value();
}

// From 0 at time 0 to 1 at time 1.
Keys Hermite(double out_slope, double out_weight, double in_slope, double in_weight) {
  Keys keys = {{0, 0, Interp::kHermite}, {1, 1}};
  keys[0].out_slope = out_slope;
  keys[0].out_weight = out_weight;
  keys[1].in_slope = in_slope;
  keys[1].in_weight = in_weight;
  return keys;
}

Vec4 AboutZ(double angle) { return {0, 0, std::sin(angle / 2), std::cos(angle / 2)}; }

// Five keys 100 ms apart, of every kind but those whose rate has corners.
Rotations RandomSmoothKeys(std::mt19937_64& random) {
  std::uniform_real_distribution<double> number(-1, 1);
  const auto vector = [&] {
    return Vec4{number(random), number(random), number(random), number(random)};
  };
  Rotations keys;
  for (int i = 0; i < 5; ++i) {
    Key<Vec4> key = {100.0 * i, vector(), static_cast<Interp>(random() % 5),
                     static_cast<Ease>(random() % static_cast<int>(Ease::kBounceIn))};
    key.in_slope = vector() / 100;
    key.out_slope = vector() / 100;
    if (random() % 2 == 0) key.in_weight = 0.5 + 0.45 * number(random);
    if (random() % 2 == 0) key.out_weight = 0.5 + 0.45 * number(random);
    keys.push_back(key);
  }
  return keys;
}

TEST(TrackRate, TakesTheSideThatPlaysNext) {
  const Keys bend = {{100, 0}, {110, 10}, {120, 40}};
  const Keys jumps = {{0, 0}, {10, 10}, {10, 50}, {20, 30}, {20, 99}};
  const struct {
    const char* promise;
    Keys keys;
    Wrap wrap;
    double time_ms;
    double want;
  } cases[] = {
      {"still before the start", bend, Wrap::kClamp, 99, 0},
      {"moving at the start", bend, Wrap::kClamp, 100, 1},
      {"outgoing at a key", bend, Wrap::kClamp, 110, 3},
      {"still from the end on", bend, Wrap::kClamp, 120, 0},
      {"a seam starts again", bend, Wrap::kLoop, 120, 1},
      {"an earlier lap runs forward", bend, Wrap::kLoop, 95, 3},
      {"a turn heads back", bend, Wrap::kPingPong, 120, -3},
      {"outgoing on the way back", bend, Wrap::kPingPong, 130, -1},
      {"the next turn heads forward", bend, Wrap::kPingPong, 140, 1},
      {"the pass before the start runs back", bend, Wrap::kPingPong, 95, -1},
      {"from its turn on", bend, Wrap::kPingPong, 80, -3},
      {"and the one before runs forward", bend, Wrap::kPingPong, 60, 1},
      {"a jump adds nothing", jumps, Wrap::kClamp, 10, -2},
      {"nor at a turn", jumps, Wrap::kPingPong, 20, 2},
      {"nor on the way back", jumps, Wrap::kPingPong, 30, -1},
      {"a step is still", {{0, -1, Interp::kStep}, {10, 5}}, Wrap::kPingPong, 15, 0},
      {"one key is still", {{0, -1}}, Wrap::kLoop, 15, 0},
      {"NaN is still", bend, Wrap::kLoop, NAN, 0},
  };
  for (const auto& c : cases) {
    const double rate = Make(c.keys).Rate(c.time_ms, c.wrap);
    EXPECT_EQ(rate, c.want) << c.promise;
    EXPECT_EQ(std::signbit(rate), std::signbit(c.want)) << c.promise;
    EXPECT_EQ(TrackView<double>::Create(c.keys, c.wrap)->Rate(c.time_ms), c.want) << c.promise;
  }
}

TEST(TrackRate, IsTheSlopeOfTheValuesInTrackAndView) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Rotations keys = RandomSmoothKeys(random);
    const TrackOptions options = {.smooth_loop = trial % 3 == 0, .rotation = trial % 2 == 0};
    const auto track = Track<Vec4>::Create(keys, Wrap::kPingPong, options).value();
    const auto view = TrackView<Vec4>::Create(keys, Wrap::kPingPong, options).value();
    for (int step = -40; step < 40; ++step) {
      const double time_ms = 20 * step + 7;
      const Vec4 slope = (track.At(time_ms + 1e-4) - track.At(time_ms - 1e-4)) / 2e-4;
      ASSERT_LT(Length(track.Rate(time_ms) - slope), 1e-7) << trial << " at " << time_ms;
      ASSERT_EQ(view.Rate(time_ms), track.Rate(time_ms));
      ASSERT_EQ(view.At(time_ms), track.At(time_ms));
    }
  }
}

TEST(HermiteKeys, FollowSlopesPerMillisecond) {
  Keys keys = {{0, 0, Interp::kHermite}, {8, 16}};
  EXPECT_EQ(Make(keys).At(2), 2.5);  // Smoothstep.
  keys[0].out_slope = 3;
  keys[1].in_slope = -1;
  EXPECT_EQ(Make(keys).At(4), 12);
  EXPECT_EQ(Make(keys).Rate(0), 3);
  EXPECT_EQ(Make(keys).Rate(8, Wrap::kPingPong), 1);
}

TEST(HermiteKeys, LieOnTheirBezierForAnyWeights) {
  const auto bezier = [](double second, double third, double s) {
    return 3 * s * (1 - s) * ((1 - s) * second + s * third) + s * s * s;
  };
  for (const double out : {0.0, 1e-9, 0.1, kPlainWeight, 0.9, 1.0}) {
    for (const double in : {0.0, 0.25, 0.999, 1.0}) {
      const auto track = Make(Hermite(2, out, -3, in));
      // These parameters give exact times when both weights are 1.
      for (const double s : {0x1p-14, 0.125, 0.3, 0.5 - 0x1p-14, 0.5, 0.75, 1 - 0x1p-10}) {
        EXPECT_NEAR(track.At(bezier(out, 1 - in, s)), bezier(2 * out, 1 + 3 * in, s), 1e-11)
            << out << ", " << in << " at " << s;
      }
    }
  }
}

TEST(HermiteKeys, HaveAFiniteRateWhereTimeStandsStill) {
  const auto line = Make(Hermite(5, 0, 5, 0));
  for (const double time_ms : {0.0, 1e-300, 0.5}) EXPECT_NEAR(line.Rate(time_ms), 1, 1e-6);
  EXPECT_NEAR(line.Rate(1, Wrap::kPingPong), -1, 1e-6);
  for (const double upright :
       {Make(Hermite(0, 1, 0, 1)).Rate(0.5), Make(Hermite(0, 0, 0, 1)).Rate(0),
        -Make(Hermite(0, 1, 0, 0)).Rate(1, Wrap::kPingPong)}) {
    EXPECT_GT(upright, 1e4);
    EXPECT_TRUE(std::isfinite(upright));
  }
}

TEST(SmoothLoop, TakesOneSlopeAcrossTheSeam) {
  const auto cubic = Interp::kCubic;
  const struct {
    const char* promise;
    Keys keys;
    double leaving;
    double arriving;
  } cases[] = {
      {"the line between its neighbours",
       {{0, 0, cubic}, {1, 6, cubic}, {5, -2, cubic}, {8, 0}},
       2,
       2},
      {"an angle's step does not count", {{0, 0, cubic}, {2, 100, cubic}, {8, 360}}, 45, 45},
      {"one-sided beside a jump", {{0, 9}, {0, 0, cubic}, {2, 4, cubic}, {6, 0}}, 2, -1},
  };
  for (const auto& c : cases) {
    const auto track = Make(c.keys, kSmooth);
    EXPECT_DOUBLE_EQ(track.Rate(0), c.leaving) << c.promise;
    EXPECT_DOUBLE_EQ(-track.Rate(track.end_ms(), Wrap::kPingPong), c.arriving) << c.promise;
  }
}

TEST(SmoothLoop, KeepsAWholeTurnGoing) {
  Rotations keys;
  for (int i = 0; i <= 4; ++i) keys.push_back({1.0 * i, AboutZ(i * kHalfTurn / 2), Interp::kCubic});
  const auto track = Make(keys, {.smooth_loop = true, .rotation = true});
  const Vec4 want = {0, 0, std::sqrt(0.5), 0};
  EXPECT_LT(Length(track.Rate(0) - want), 1e-14);
  EXPECT_LT(Length(track.Rate(4, Wrap::kPingPong) - want), 1e-14);
}

TEST(RotationTrack, GivesUnitQuaternionsWorkedByHand) {
  const Vec4 none = AboutZ(0);
  const struct {
    const char* promise;
    Rotations keys;
    double time_ms;
    Vec4 want;
  } cases[] = {
      {"an even turn", {{0, none}, {4, AboutZ(2)}}, 1, AboutZ(0.5)},
      {"the short way", {{0, none}, {4, AboutZ(2) * -1}}, 1, AboutZ(0.5)},
      {"keys of any length", {{0, none * 1e-200}, {4, AboutZ(2) * 1e200}}, 1, AboutZ(0.5)},
      {"eased", {{0, none, Interp::kEased, Ease::kQuadIn}, {4, AboutZ(2)}}, 2, AboutZ(0.5)},
      {"a step", {{0, none * 3, Interp::kStep}, {4, AboutZ(2)}}, 2, none},
      {"before the start", {{0, none * 3, Interp::kCubic}, {4, AboutZ(2)}}, -1, none},
      {"after the end", {{0, none}, {4, AboutZ(2) * 3}}, 5, AboutZ(2)},
      {"Hermite does not flip", {{0, none, Interp::kHermite}, {4, AboutZ(5)}}, 2, AboutZ(2.5)},
      {"nor normalise its keys",
       {{0, none * 4, Interp::kHermite}, {4, {3, 0, 0, 0}}},
       2,
       {0.6, 0, 0, 0.8}},
      {"through zero", {{0, AboutZ(1), Interp::kHermite}, {4, AboutZ(1) * -1}}, 2, AboutZ(1)},
  };
  for (const auto& c : cases) {
    const auto track = Make(c.keys, kRotation);
    EXPECT_LT(Length(track.At(c.time_ms) - c.want), 1e-15) << c.promise;
    EXPECT_TRUE(std::isfinite(Length(track.Rate(c.time_ms)))) << c.promise;
    const std::vector times_ms(20, c.time_ms);
    std::vector<Vec4> values(20);
    track.At(times_ms, values);
    EXPECT_THAT(values, testing::Each(track.At(c.time_ms))) << c.promise;
    const auto view = TrackView<Vec4>::Create(c.keys, Wrap::kClamp, kRotation).value();
    EXPECT_EQ(view.At(c.time_ms), track.At(c.time_ms)) << c.promise;
  }
}

TEST(RotationTrack, BoundsAreWhatAFineScanFinds) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const Rotations keys = RandomSmoothKeys(random);
    const auto track = Make(keys, kRotation);
    Vec4 least = track.At(0);
    Vec4 greatest = least;
    for (int step = 0; step <= 8000; ++step) {
      // A slerp may approach the negative of the next key.
      for (const Vec4& value : {track.At(step / 20.0), track.At(step / 20.0 - 1e-12)}) {
        for (int axis = 0; axis < 4; ++axis) {
          least[axis] = std::min(least[axis], value[axis]);
          greatest[axis] = std::max(greatest[axis], value[axis]);
        }
      }
    }
    EXPECT_LT(Length(track.Bounds().min - least), 2e-3) << trial;
    EXPECT_LT(Length(track.Bounds().max - greatest), 2e-3) << trial;
    EXPECT_EQ(TrackView<Vec4>::Create(keys, Wrap::kClamp, kRotation)->Bounds(), track.Bounds());
  }
}

TEST(RichTrack, RefusalsNameTheField) {
  const auto refusal = []<typename T>(const std::vector<Key<T>>& keys, TrackOptions options) {
    const auto track = Track<T>::Create(keys, Wrap::kClamp, options);
    return track ? "" : track.error().message;
  };
  using testing::StartsWith;
  EXPECT_EQ(refusal(Hermite(0, 1.5, 0, 0), {}), "keys[0].out_weight: must be from 0 to 1, got 1.5");
  EXPECT_THAT(refusal(Hermite(0, 0, 0, NAN), {}), StartsWith("keys[1].in_weight: "));
  EXPECT_THAT(refusal(Hermite(0, 0, INFINITY, 0), {}), StartsWith("keys[1].in_slope: "));
  EXPECT_THAT(refusal(Hermite(1e308, 1, 0, 0), {}), StartsWith("keys[0]: "));
  EXPECT_THAT(refusal(Keys{{0, 1}}, kRotation), StartsWith("rotation: needs 4 values"));
  EXPECT_THAT(refusal(Rotations{{0, AboutZ(0)}, {1, {}}}, kRotation),
              StartsWith("keys[1].value: "));
}

}  // namespace
}  // namespace curvecast
