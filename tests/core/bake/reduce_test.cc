#include "curvecast/core/bake/reduce.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "curvecast/core/tracks/track.h"

namespace curvecast {
namespace {

// Reduces `keys`, and compares the two tracks at 23 instants of each piece and beyond both ends.
template <typename T>
std::vector<Key<T>> Checked(const std::vector<Key<T>>& keys, double tolerance,
                            TrackOptions options = {}) {
  const ReducedKeys<T> reduced = ReduceKeys<T>(keys, options, tolerance).value();
  const auto before = Track<T>::Create(keys, Wrap::kClamp, options).value();
  const auto after = Track<T>::Create(reduced.keys, Wrap::kClamp, options).value();
  const auto gap_at = [&](double time_ms) {
    const T a = before.At(time_ms);
    const T b = after.At(time_ms);
    return options.rotation ? 4 * std::asin(std::min(Length(a - b), Length(a + b)) / 2)
                            : Length(a - b);
  };
  double worst = std::max(gap_at(before.start_ms() - 1), gap_at(before.end_ms() + 1));
  for (size_t i = 1; i < keys.size(); ++i) {
    for (int step = 0; step < 23; ++step) {
      worst =
          std::max(worst, gap_at(std::lerp(keys[i - 1].time_ms, keys[i].time_ms, step / 22.001)));
    }
  }
  EXPECT_LE(worst, tolerance);
  EXPECT_LE(reduced.error, tolerance);
  EXPECT_LE(reduced.keys.size(), keys.size());
  EXPECT_EQ(after.start_ms(), before.start_ms());
  EXPECT_EQ(after.end_ms(), before.end_ms());
  return reduced.keys;
}

template <typename Function>
auto Recorded(int count, Interp interp, Function value_at) {
  std::vector<Key<decltype(value_at(0.0))>> keys;
  keys.reserve(count);
  for (int i = 0; i < count; ++i) keys.push_back({10.0 * i, value_at(i / (count - 1.0)), interp});
  return keys;
}

TEST(ReduceKeys, FindsTheFewKeysOfASimpleShape) {
  const struct {
    const char* promise;
    double (*value_at)(double);
    size_t want;
  } cases[] = {
      {"a constant keeps its duration", [](double /*s*/) { return 3.0; }, 2},
      {"a ramp", [](double s) { return 5 * s; }, 2},
      {"a cubic", [](double s) { return s * s * (3 - 2 * s); }, 2},
      {"a peak", [](double s) { return 9 * std::abs(s - 0.3); }, 3},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Checked(Recorded(201, Interp::kLinear, c.value_at), 1e-4).size(), c.want)
        << c.promise;
  }
}

TEST(ReduceKeys, ThinsALongRecording) {
  const auto wave = [](double s) { return Vec2{std::sin(600 * s), std::cos(400 * s)}; };
  // A cubic follows a sine over h radians within h^4 / 384, so 0.78 radians is always enough.
  EXPECT_LT(Checked(Recorded(100'000, Interp::kLinear, wave), 1e-3).size(), 600 / 0.78);
}

TEST(ReduceKeys, KeepsJumpsAndStepsSmallerThanTheTolerance) {
  const std::vector<Key<double>> keys = {
      {0, 0}, {5, 1}, {10, 2}, {10, 2.01, Interp::kStep}, {20, 2.01, Interp::kStep}, {30, 2.02}};
  const auto reduced = Checked(keys, 0.5);
  ASSERT_EQ(reduced.size(), 4);
  EXPECT_EQ(reduced[1].time_ms, 10);
  EXPECT_EQ(reduced[2].time_ms, 10);
  EXPECT_EQ(reduced[2].interp, Interp::kStep);
}

TEST(ReduceKeys, SeesASwingBetweenKeysOfOneValue) {
  std::vector<Key<double>> keys = Recorded(50, Interp::kHermite, [](double /*s*/) { return 0.0; });
  keys[20].out_slope = 1;
  EXPECT_EQ(Checked(keys, 0.01).size(), 4);
}

TEST(ReduceKeys, KeepsALoopSmooth) {
  const auto keys = Recorded(100, Interp::kCubic, [](double s) { return std::sin(2 * M_PI * s); });
  const auto reduced = Checked(keys, 0.01, {.smooth_loop = true});
  EXPECT_LT(reduced.size(), 10);
  EXPECT_NEAR(reduced.front().out_slope.value_or(0), 2 * M_PI / 990, 1e-5);
  EXPECT_EQ(reduced.front().out_slope, reduced.back().in_slope);
}

TEST(ReduceKeys, FollowsWholeTurnsWhateverTheSignsAndLengths) {
  auto keys = Recorded(400, Interp::kLinear, [](double s) {
    return Vec4{0, std::sin(1.9 * M_PI * s), 0, std::cos(1.9 * M_PI * s)};
  });
  for (size_t i = 0; i < keys.size(); i += 3) keys[i].value = keys[i].value * -2.0;
  // A slerp covers less than half a turn.
  EXPECT_EQ(Checked(keys, 1e-6, {.rotation = true}).size(), 5);
}

TEST(ReduceKeys, HoldsTheToleranceOnAnyMixOfKeys) {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(random()) / 0x1p32);
  };
  size_t removed = 0;
  for (int round = 0; round < 200; ++round) {
    std::vector<Key<Vec4>> keys;
    Key<Vec4> key = {-100, {0, 0, 0, 1}};
    for (int i = 0; i < 40; ++i) {
      key.time_ms += random() % 15 == 0 ? 0 : between(1, 20);
      key.value[static_cast<int>(random() % 4)] += between(-0.03, 0.05);
      if (round % 4 == 0 && random() % 9 == 0) key.value = key.value * -1.0;
      if (random() % 3 == 0) key.interp = static_cast<Interp>(random() % 5);
      key.ease = static_cast<Ease>(random() % kEaseCount);
      key.in_slope = Vec4{between(-0.01, 0.01), 0, 0, 0};
      key.out_slope = Vec4{0, between(-0.01, 0.01), 0, 0};
      key.out_weight = random() % 2 == 0 ? kPlainWeight : between(0, 1);
      keys.push_back(key);
    }
    const TrackOptions options = {.smooth_loop = round % 3 == 0, .rotation = round % 2 == 0};
    removed += keys.size() - Checked(keys, std::pow(10, between(-2.5, -0.5)), options).size();
  }
  EXPECT_GT(removed, 1000);
}

TEST(ReduceKeys, CopesWithExtremes) {
  const auto keys = Recorded(30, Interp::kCubic, [](double s) { return std::sin(9 * s); });
  EXPECT_EQ(Checked(keys, 1e-300).size(), 30);
  EXPECT_EQ(Checked(keys, 1e300).size(), 2);
  EXPECT_EQ(Checked<double>({{5, 1}}, 1).size(), 1);
  EXPECT_EQ(Checked<double>({{5, 1}, {5, 1}, {5, 1}}, 1).size(), 2);
  for (const double bad : {0.0, -1.0, HUGE_VAL, std::nan("")}) {
    EXPECT_FALSE(ReduceKeys<double>(keys, {}, bad)) << bad;
  }
}

}  // namespace
}  // namespace curvecast
