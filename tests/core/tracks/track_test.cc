#include "curvecast/core/tracks/track.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "curvecast/core/math/internal/highway_targets.h"
// Highway must come after the choice of targets.
#include <hwy/targets.h>

namespace curvecast {
namespace {

using Keys = std::vector<Key<double>>;

constexpr Wrap kWraps[] = {Wrap::kClamp, Wrap::kLoop, Wrap::kPingPong};

Keys Cubic(Keys keys) {
  for (Key<double>& key : keys) key.interp = Interp::kCubic;
  return keys;
}

template <typename T>
auto Bits(const T& value) {
  return std::bit_cast<std::array<std::uint64_t, kDimensions<T>>>(value);
}

// Every interpolation, very uneven times, jumps, and zeros of both signs.
template <typename T>
std::vector<Key<T>> RandomKeys(std::mt19937_64& random, std::size_t count) {
  std::uniform_real_distribution<double> number(-10, 10);
  std::vector<Key<T>> keys(count);
  double time_ms = random() % 4 == 0 ? 0 : 100 * number(random);
  for (Key<T>& key : keys) {
    key.time_ms = time_ms;
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Component(key.value, axis) = number(random) * (random() % 8 == 0 ? 0 : 1);
    }
    key.interp = static_cast<Interp>(random() % 5);
    key.in_slope = key.value * 0.01;
    key.out_slope = key.value * -0.02;
    if (random() % 2 == 0) key.out_weight = 0.5 + number(random) / 25;
    key.ease = static_cast<Ease>(random() % kEaseCount);
    if (random() % 6 != 0) time_ms += std::exp2(number(random));
  }
  return keys;
}

TEST(Track, GivesValuesWorkedByHand) {
  const Keys ramp = {{200, 1}, {300, 2}};
  const Keys stairs = {{0, 1, Interp::kStep}, {10, 2, Interp::kStep}, {20, 3}};
  const Keys hill = Cubic({{0, 0}, {100, 8}, {200, 0}});
  const Keys jump = Cubic({{0, 0}, {100, 1}, {100, 5}, {200, 6}});
  const Keys opening_jump = {{0, 1}, {0, 2}, {10, 3}};
  const struct {
    const char* promise;
    Keys keys;
    Wrap wrap;
    double time_ms;
    double want;
  } cases[] = {
      {"linear is even", ramp, Wrap::kClamp, 225, 1.25},
      {"a clamp holds the first value", ramp, Wrap::kClamp, -INFINITY, 1},
      {"a clamp holds the last value", ramp, Wrap::kClamp, INFINITY, 2},
      {"a loop's end shows the first value", ramp, Wrap::kLoop, 300, 1},
      {"a loop counts from the first key", ramp, Wrap::kLoop, 175, 1.75},
      {"a loop is exact after fifty years", ramp, Wrap::kLoop, 1'577'880'000'012.5, 1.125},
      {"a ping-pong runs back", ramp, Wrap::kPingPong, 325, 1.75},
      {"NaN is the start", ramp, Wrap::kClamp, NAN, 1},
      {"infinity has no place in a lap", ramp, Wrap::kPingPong, INFINITY, 1},
      {"a step holds", stairs, Wrap::kClamp, std::nextafter(10.0, 0.0), 1},
      {"a loop never reaches its last key", stairs, Wrap::kLoop, -1e-20, 2},
      {"a ping-pong touches it", stairs, Wrap::kPingPong, 60, 3},
      {"an ease shapes the way",
       {{0, 1, Interp::kEased, Ease::kQuadOut}, {8, 5}},
       Wrap::kClamp,
       4,
       4},
      {"a cubic is one-sided at an end and level on a hill", hill, Wrap::kClamp, 50, 5},
      {"a cubic keeps a line straight over uneven times",
       Cubic({{0, 0}, {96, 96}, {128, 128}, {224, 224}}), Wrap::kClamp, 104, 104},
      {"a cubic does not look ahead across a jump", jump, Wrap::kClamp, 50, 0.5},
      {"nor back", jump, Wrap::kClamp, 150, 5.5},
      {"the later key owns a jump", jump, Wrap::kClamp, 100, 5},
      {"also on the way back", jump, Wrap::kPingPong, 300, 5},
      {"an opening jump has a value before it", opening_jump, Wrap::kClamp, -1, 1},
      {"which a loop never shows", opening_jump, Wrap::kLoop, 10, 2},
      {"one key is a constant", Cubic({{40, 7}}), Wrap::kLoop, -1, 7},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Track<double>::Create(c.keys, c.wrap).value().At(c.time_ms), c.want) << c.promise;
    EXPECT_EQ(TrackView<double>::Create(c.keys, c.wrap).value().At(c.time_ms), c.want) << c.promise;
  }
}

TEST(Track, AKeysTimeGivesItsValueBitForBit) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const auto keys = RandomKeys<Vec2>(random, 20);
    const auto track = Track<Vec2>::Create(keys, Wrap::kClamp).value();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const bool last = i + 1 == keys.size();
      if (!last && keys[i + 1].time_ms == keys[i].time_ms) continue;
      for (const Wrap wrap : kWraps) {
        if (last && wrap == Wrap::kLoop) continue;
        ASSERT_EQ(Bits(track.At(keys[i].time_ms, wrap)), Bits(keys[i].value));
      }
    }
  }
}

TEST(Track, BoundsAreWhatAFineScanFinds) {
  constexpr int kSteps = 2000;
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const auto keys = RandomKeys<Vec2>(random, 1 + trial % 5);
    const auto track = Track<Vec2>::Create(keys, Wrap::kClamp).value();
    std::vector<double> times_ms = {-INFINITY, INFINITY};
    for (std::size_t i = 1; i < keys.size(); ++i) {
      for (int step = 0; step < kSteps; ++step) {
        times_ms.push_back(std::lerp(keys[i - 1].time_ms, keys[i].time_ms, 1.0 * step / kSteps));
      }
    }
    std::vector<Vec2> values(times_ms.size());
    track.At(times_ms, values);
    // A key before a jump is approached, though not reached.
    for (std::size_t i = 1; i < keys.size(); ++i) {
      if (keys[i - 1].time_ms < keys[i].time_ms) values.push_back(keys[i].value);
    }
    const auto [low, high] = track.Bounds();
    for (int axis = 0; axis < 2; ++axis) {
      const auto [least, greatest] = std::minmax_element(
          values.begin(), values.end(), [&](Vec2 a, Vec2 b) { return a[axis] < b[axis]; });
      EXPECT_NEAR(low[axis], (*least)[axis], 1e-3);
      EXPECT_NEAR(high[axis], (*greatest)[axis], 1e-3);
    }
    EXPECT_EQ(TrackView<Vec2>::Create(keys, Wrap::kClamp).value().Bounds(), track.Bounds());
  }
}

TEST(Track, BoundsHoldACubicsOvershootAtAnyScale) {
  // Between the middle keys the curve is 1 + s(1 - s) / 2.
  for (const double scale : {1e-200, 1.0, 1e200}) {
    const Keys keys = Cubic({{0, 0}, {1, scale}, {2, scale}, {3, 0}});
    const auto [low, high] = Track<double>::Create(keys, Wrap::kClamp).value().Bounds();
    EXPECT_EQ(low, 0);
    EXPECT_DOUBLE_EQ(high, 1.125 * scale);
  }
}

TEST(Track, RefusalsNameTheField) {
  const std::pair<Keys, const char*> cases[] = {
      {{}, "keys: "},
      {{{0, 0}, {9, 0}, {5, 0}}, "keys[2].time_ms: must not be before the previous key's 9, got 5"},
      {{{NAN, 0}}, "keys[0].time_ms: must be finite"},
      {{{-1e308, 0}, {0, 0}, {1e308, 0}}, "keys[2].time_ms: "},
      {{{0, 0}, {1, INFINITY}}, "keys[1].value: must be finite, got inf"},
      {{{0, -1e308}, {1, 1e308}}, "keys[0].value: "},
      {{{0, 0, Interp::kEased, Ease::kElasticOut}, {1, 1.5e308}}, "keys[0].value: "},
      {Cubic({{0, 0}, {1, 1.7e308}, {2, 1.7e308}, {3, 0}}), "keys[0].value: "},
      {{{0, 0, static_cast<Interp>(9)}}, "keys[0].interp: "},
      {{{0, 0, Interp::kEased, static_cast<Ease>(kEaseCount)}}, "keys[0].ease: "},
  };
  for (const auto& [keys, want] : cases) {
    const auto track = Track<double>::Create(keys, Wrap::kClamp);
    ASSERT_FALSE(track) << want;
    EXPECT_EQ(track.error().code, ErrorCode::kInvalidArgument);
    EXPECT_THAT(track.error().message, testing::StartsWith(want));
    EXPECT_FALSE(TrackView<double>::Create(keys, Wrap::kClamp)) << want;
  }
  const Key<Vec3> hidden_nan[] = {{0, {1, NAN, 2}}};
  EXPECT_FALSE(Track<Vec3>::Create(hidden_nan, Wrap::kClamp));
  const Key<Vec3> huge[] = {{0, {1e300, 1e300, 1e300}}, {1, {0, 0, 0}}};
  EXPECT_TRUE(Track<Vec3>::Create(huge, Wrap::kClamp));
}

// A type with only what the Point concept asks for: not even a default constructor.
class Metres {
 public:
  explicit Metres(double count) : count_(count) {}
  Metres operator+(Metres other) const { return Metres(count_ + other.count_); }
  Metres operator-(Metres other) const { return Metres(count_ - other.count_); }
  Metres operator*(double factor) const { return Metres(count_ * factor); }
  Metres operator/(double divisor) const { return Metres(count_ / divisor); }
  [[nodiscard]] double length() const { return std::abs(count_); }

 private:
  double count_;
};

TEST(Track, WorksForATypeOfYourOwn) {
  const Key<Metres> keys[] = {{0, Metres(0), Interp::kCubic}, {100, Metres(8)}, {200, Metres(0)}};
  EXPECT_EQ(TrackView<Metres>::Create(keys, Wrap::kLoop).value().At(250).length(), 5);
  const double times_ms[] = {50, 175};
  std::vector values(2, Metres(0));
  Track<Metres>::Create(keys, Wrap::kLoop).value().At(times_ms, values);
  EXPECT_EQ(values[0].length(), 5);
  EXPECT_EQ(values[1].length(), 2);
}

// Keys and their neighbours, seams, far and unusable times, and a rising sweep over three laps.
template <typename T>
std::vector<double> TestingTimes(std::mt19937_64& random, const std::vector<Key<T>>& keys) {
  const double start_ms = keys.front().time_ms;
  const double span_ms = keys.back().time_ms - start_ms;
  std::uniform_real_distribution<double> number(-1, 1);
  std::vector<double> times_ms = {NAN, INFINITY, -INFINITY, 1e300, -0.0, -1e-300};
  for (const Key<T>& key : keys) {
    const double laps = std::round(number(random) * std::exp2(random() % 54));
    for (const double time_ms :
         {key.time_ms, key.time_ms + laps * span_ms, start_ms + laps * span_ms}) {
      times_ms.insert(times_ms.end(), {time_ms, std::nextafter(time_ms, -INFINITY),
                                       time_ms + number(random) * span_ms});
    }
  }
  std::shuffle(times_ms.begin(), times_ms.end(), random);
  times_ms.insert(times_ms.end(), 130, keys[random() % keys.size()].time_ms);
  const int steps = 200 + static_cast<int>(random() % 64);
  for (int i = -steps; i < 2 * steps; ++i) times_ms.push_back(start_ms + span_ms * i / steps);
  return times_ms;
}

template <typename T>
void ExpectTheSameBitsFromEveryPath() {
  std::mt19937_64 random(kDimensions<T>);
  for (int trial = 0; trial < 24; ++trial) {
    const auto keys = RandomKeys<T>(random, 1 + trial);
    const auto track = Track<T>::Create(keys, Wrap::kClamp).value();
    const auto view = TrackView<T>::Create(keys, Wrap::kClamp).value();
    const std::vector<double> times_ms = TestingTimes(random, keys);
    for (const Wrap wrap : kWraps) {
      // One value more than there are times, which must stay as it is.
      std::vector<T> values(times_ms.size() + 1, keys[0].value);
      track.At(times_ms, values, wrap);
      ASSERT_EQ(Bits(values.back()), Bits(keys[0].value));
      for (std::size_t i = 0; i < times_ms.size(); ++i) {
        ASSERT_EQ(Bits(values[i]), Bits(track.At(times_ms[i], wrap))) << times_ms[i];
        ASSERT_EQ(Bits(values[i]), Bits(view.At(times_ms[i], wrap))) << times_ms[i];
      }
    }
  }
}

TEST(Track, BatchScalarAndViewGiveTheSameBitsOnEveryTarget) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    ExpectTheSameBitsFromEveryPath<double>();
    ExpectTheSameBitsFromEveryPath<Vec2>();
    ExpectTheSameBitsFromEveryPath<Vec3>();
    ExpectTheSameBitsFromEveryPath<Vec4>();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Track, ABatchStopsWhereItsValuesEnd) {
  const Key<Vec3> keys[] = {{0, {1, 2, 3}}, {10, {3, 4, 5}}};
  const auto track = Track<Vec3>::Create(keys, Wrap::kClamp).value();
  std::vector<double> times_ms(80, 5);
  for (std::size_t i = 0; i < times_ms.size(); i += 2) times_ms[i] = 10;
  for (std::size_t count = 0; count < times_ms.size(); ++count) {
    std::vector<Vec3> values(times_ms.size(), Vec3{9, 9, 9});
    track.At(times_ms, std::span(values).first(count));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Vec3 sampled = i % 2 == 0 ? Vec3{3, 4, 5} : Vec3{2, 3, 4};
      ASSERT_EQ(values[i], (i < count ? sampled : Vec3{9, 9, 9})) << i << " of " << count;
    }
  }
}

}  // namespace
}  // namespace curvecast
