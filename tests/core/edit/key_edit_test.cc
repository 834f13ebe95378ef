// Edits of seeded tracks, judged by sampling the track before and after.

#include "curvecast/core/edit/key_edit.h"

#include <gmock/gmock.h>

#include <random>

#include "curvecast/core/tracks/track.h"

namespace curvecast {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

class Tracks {
 public:
  explicit Tracks(unsigned seed) : random_(seed) {}

  double Between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_()) / 0x1p32;
  }
  Vec4 Value() { return {Between(-1, 1), Between(-1, 1), Between(-1, 1), Between(-1, 1)}; }

  // Five keys of any kind, of which the one at `index` has `interp` and `ease`.
  EditedTrack With(size_t index, Interp interp, Ease ease, bool rotation) {
    EditedTrack track{.options = {.smooth_loop = random_() % 2 == 0, .rotation = rotation}};
    double time_ms = Between(-500, 500);
    for (size_t i = 0; i < 5; ++i, time_ms += Between(50, 900)) {
      Key<Vec4> key{time_ms, rotation ? Normalized(Value()) : Value() * 40,
                    i == index ? interp : static_cast<Interp>(random_() % 5), ease};
      key.in_slope = Value() * (rotation ? 0.001 : 0.1);
      key.out_slope = Value() * (rotation ? 0.001 : 0.1);
      if (random_() % 2 == 0) key.in_weight = Between(0, 1);
      if (random_() % 2 == 0) key.out_weight = Between(0, 1);
      track.keys.push_back(key);
    }
    return track;
  }

 private:
  std::mt19937 random_;
};

Vec4 ValueOf(const EditedTrack& track, double time_ms) {
  return TrackView<Vec4>::Create(track.keys, Wrap::kClamp, track.options).value().At(time_ms);
}

// The greatest difference between two tracks, from before the first's keys to after them.
double Difference(const EditedTrack& a, const EditedTrack& b) {
  const auto of_a = Track<Vec4>::Create(a.keys, Wrap::kClamp, a.options).value();
  const auto of_b = Track<Vec4>::Create(b.keys, Wrap::kClamp, b.options).value();
  double most = 0;
  for (int i = -100; i <= 1100; ++i) {
    const double time_ms = of_a.start_ms() + of_a.duration_ms() * (i + 0.37) / 1000;
    const double gap = Length(of_a.At(time_ms) - of_b.At(time_ms));
    const double negated = Length(of_a.At(time_ms) + of_b.At(time_ms));
    most = std::max(most, a.options.rotation ? std::min(gap, negated) : gap);
  }
  return most;
}

TEST(AddKey, KeepsTheShapeOfEveryInterpolationExactly) {
  Tracks tracks(1);
  for (int round = 0; round < 1600; ++round) {
    constexpr Interp kInterps[] = {Interp::kLinear, Interp::kStep, Interp::kCubic,
                                   Interp::kHermite};
    const size_t index = round / 8 % 4;
    const auto old = tracks.With(index, kInterps[round % 4], Ease::kSineIn, round / 4 % 2 == 0);
    const double time_ms = tracks.Between(old.keys[index].time_ms, old.keys[index + 1].time_ms);
    EditedTrack track = old;
    const AddedKey added = AddKey(track, time_ms).value();
    EXPECT_EQ(track.keys[added.index].time_ms, time_ms) << round;
    EXPECT_LT(Difference(old, track), 1e-7) << round;
    EXPECT_LE(track.keys.size(), 7) << round;
    EXPECT_EQ(added.error, 0) << round;
  }
}

TEST(AddKey, KeepsTheShapeOfEveryEase) {
  Tracks tracks(2);
  for (int round = 0; round < kEaseCount * 20; ++round) {
    const auto ease = static_cast<Ease>(round % kEaseCount);
    const bool rotation = round / kEaseCount % 2 == 1;
    const EditedTrack old = tracks.With(1, Interp::kEased, ease, rotation);
    const double time_ms = tracks.Between(old.keys[1].time_ms, old.keys[2].time_ms);
    EditedTrack track = old;
    const AddedKey added = AddKey(track, time_ms).value();
    const bool is_cubic = ease <= Ease::kCubicInOut || ease >= Ease::kBounceIn ||
                          (ease >= Ease::kBackIn && ease <= Ease::kBackInOut);
    const double change = Length(old.keys[2].value - old.keys[1].value);
    const double difference = Difference(old, track);
    EXPECT_LT(difference, change * (is_cubic && !rotation ? 1e-9 : 1e-3)) << round;
    EXPECT_LE(difference, 1.05 * added.error + 1e-7) << round;
    EXPECT_EQ(track.keys[added.index].time_ms, time_ms) << round;
    EXPECT_LE(track.keys.size(), 5 + 30) << round;
  }
}

TEST(AddKey, GivesABounceAKeyAtEachLanding) {
  EditedTrack track{{{0, {}, Interp::kEased, Ease::kBounceOut}, {1100, {8}}}};
  ASSERT_EQ(AddKey(track, 200).value().index, 1);
  std::vector<double> times_ms;
  for (const auto& key : track.keys) times_ms.push_back(key.time_ms);
  EXPECT_THAT(times_ms, testing::Pointwise(DoubleNear(1e-9), {0, 200, 400, 800, 1000, 1100}));
  EXPECT_NEAR(track.keys[1].value[0], 2, 1e-12);
}

TEST(AddKey, HoldsTheEndBeyondTheKeys) {
  Tracks tracks(3);
  for (int round = 0; round < 200; ++round) {
    const auto old = tracks.With(round % 5, Interp::kCubic, Ease::kBackIn, round % 4 < 2);
    EditedTrack track = old;
    const bool is_first = round % 2 == 0;
    const double time_ms = is_first ? old.keys[0].time_ms - 90 : old.keys[4].time_ms + 90;
    EXPECT_EQ(AddKey(track, time_ms).value().index, is_first ? 0 : 5);
    EXPECT_LT(Difference(old, track), 1e-7) << round;
  }
}

TEST(AddKey, WithAValueKeepsTheInterpolation) {
  EditedTrack track{{{0, {0, 4}, Interp::kEased, Ease::kQuadIn}, {100, {8, 0}}}};
  ASSERT_TRUE(AddKey(track, 50, KeyValue{{7}, 0}));
  ASSERT_EQ(track.keys.size(), 3);
  EXPECT_EQ(track.keys[1].value, (Vec4{7, 3}));
  EXPECT_EQ(track.keys[1].interp, Interp::kEased);
  EXPECT_THAT(AddKey(track, 50).error().message, HasSubstr("key 1 is at 50"));
}

TEST(DeleteKeys, UndoesAnAddedKey) {
  Tracks tracks(4);
  for (int round = 0; round < 400; ++round) {
    constexpr Interp kInterps[] = {Interp::kLinear, Interp::kStep, Interp::kCubic,
                                   Interp::kHermite};
    const auto old = tracks.With(2, kInterps[round % 4], Ease::kSineIn, round / 4 % 2 == 0);
    EditedTrack track = old;
    ASSERT_TRUE(AddKey(track, tracks.Between(old.keys[2].time_ms, old.keys[3].time_ms)));
    std::vector<size_t> added = {3};
    if (track.keys.size() == 7) added.push_back(4);
    ASSERT_TRUE(DeleteKeys(track, added));
    EXPECT_LT(Difference(old, track), 1e-6) << round;
  }
}

TEST(DeleteKeys, KeepsMarkersWithinTheKeys) {
  EditedTrack track{{{0, {}}, {100, {1}}, {200, {2}}, {300, {3}}}, {}, {20, 150, 300}};
  ASSERT_TRUE(DeleteKeys(track, std::vector<size_t>{2, 0}));
  EXPECT_THAT(track.markers_ms, ElementsAre(100, 150, 300));
  EXPECT_THAT(DeleteKeys(track, std::vector<size_t>{0, 1}).error().message, HasSubstr("one key"));
  EXPECT_THAT(DeleteKeys(track, std::vector<size_t>{2}).error().message, HasSubstr("below 2"));
}

TEST(MoveKeys, RetimingKeepsTheValueAtEachMarker) {
  Tracks tracks(5);
  for (int round = 0; round < 300; ++round) {
    EditedTrack old = tracks.With(0, Interp::kEased, static_cast<Ease>(round % kEaseCount), false);
    // Its slopes follow the times of other keys.
    for (auto& key : old.keys) {
      if (key.interp == Interp::kCubic) key.interp = Interp::kHermite;
    }
    old.markers_ms = {old.keys[2].time_ms, old.keys[4].time_ms};
    for (int i = 0; i < 20; ++i)
      old.markers_ms.push_back(tracks.Between(old.keys[0].time_ms, old.keys[4].time_ms));
    std::vector<KeyMove> moves;
    for (const size_t key : {0, 2, 4})
      moves.push_back({key, old.keys[key].time_ms + tracks.Between(-45, 45)});
    EditedTrack track = old;
    ASSERT_TRUE(MoveKeys(track, moves));
    EXPECT_EQ(track.markers_ms[0], moves[1].time_ms);
    for (size_t i = 0; i < old.markers_ms.size(); ++i) {
      EXPECT_LT(Length(ValueOf(track, track.markers_ms[i]) - ValueOf(old, old.markers_ms[i])), 1e-7)
          << round;
    }
  }
}

TEST(MoveKeys, LeavesASmoothKeySmoothAndKeysInOrder) {
  EditedTrack track{{{0, {}, Interp::kHermite},
                     {100, {1}, Interp::kHermite, {}, Vec4{0.5}, Vec4{0.5}},
                     {200, {3}}}};
  ASSERT_TRUE(MoveKeys(track, std::vector<KeyMove>{{1, 150}}));
  EXPECT_EQ(track.keys[1].in_slope, Vec4{0.5});
  EXPECT_EQ(track.keys[1].out_slope, Vec4{0.5});
  EXPECT_THAT(MoveKeys(track, std::vector<KeyMove>{{1, 201}}).error().message,
              HasSubstr("after key 2"));
  EXPECT_EQ(track.keys[1].time_ms, 150);
}

TEST(MoveKeys, ARotationStaysAUnitAndKeepsItsAxis) {
  const double sine = std::sqrt(1 - 0.996 * 0.996);
  const struct {
    const char* promise;
    size_t key;
    KeyValue value;
    Vec4 want;
  } cases[] = {
      {"a whole value is normalised", 0, {{0, 3, 0, 4}}, {0, 0.6, 0, 0.8}},
      {"the others make room", 1, {{0, 0, 0, 0.6}, 3}, {0, 0.8, 0, 0.6}},
      {"w comes back from 1 about a neighbour's axis",
       0,
       {{0, 0, 0, 0.6}, 3, true},
       {0, 0.8, 0, 0.6}},
      {"a wobble past 1 turns it only a little",
       1,
       {{0, 0, 0, 1.004}, 3, true},
       {0, std::sin(std::acos(0.996) - 0.024), 0, std::cos(std::acos(0.996) - 0.024)}},
  };
  for (const auto& c : cases) {
    EditedTrack track{{{0, kNoRotation}, {100, {0, sine, 0, 0.996}}}, {.rotation = true}};
    ASSERT_TRUE(MoveKeys(track, std::vector<KeyMove>{{c.key, {}, c.value}})) << c.promise;
    EXPECT_THAT(track.keys[c.key].value.at, testing::Pointwise(DoubleNear(1e-12), c.want.at))
        << c.promise;
  }
}

}  // namespace
}  // namespace curvecast
