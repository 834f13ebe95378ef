// Where an edit leaves a mover that is under way.

#include "curvecast/core/motion/internal/carry.h"

#include <gtest/gtest.h>

#include <random>

namespace curvecast {
namespace {

// A mover before or after an edit.
struct Rider {
  Rider(const SplineSpec<Vec2>& spline, const MoverSpec& spec)
      : mover(Mover<Vec2>::Create(std::make_shared<Path<Vec2>>(Path<Vec2>::Create(spline).value()),
                                  spec)
                  .value()),
        ruler(mover.path()),
        way(ruler, "", internal::Fingerprints<Vec2>(spline.points)),
        course(mover, way) {}

  [[nodiscard]] double TimeAfter(const Rider& old, double time_ms) const {
    return internal::Carry(old.course, course).At(time_ms, time_ms);
  }
  [[nodiscard]] MoverSample<Vec2> After(const Rider& old, double time_ms) const {
    return mover.At(TimeAfter(old, time_ms));
  }

  Mover<Vec2> mover;
  internal::RulerOf<Vec2> ruler;
  internal::Way way;
  internal::Course course;
};

SplineSpec<Vec2> AlongX(const std::vector<double>& xs) {
  SplineSpec<Vec2> spline{.kind = SplineKind::kLinear};
  for (const double x : xs) spline.points.push_back({x, 0});
  return spline;
}

const MoverSpec kLooping{.speed = 1000, .wrap = Wrap::kLoop};

TEST(Carry, AnUnchangedSegmentDoesNotMoveIt) {
  const Rider old(AlongX({0, 50, 100}), kLooping);
  for (const std::vector<double>& xs : {std::vector<double>{0, 50, 100, 200},
                                        {-70, -30, 0, 50, 100},
                                        {0, 50},
                                        {0, 50, 400},
                                        {0, 50, 60, 70, 100}}) {
    const MoverSample<Vec2> now = Rider(AlongX(xs), kLooping).After(old, 720);
    EXPECT_NEAR(now.position[0], 20, 1e-9) << xs.back();
    EXPECT_EQ(now.lap, 7);
  }
}

TEST(Carry, OnAChangedStretchItKeepsItsShare) {
  const Rider old(AlongX({0, 50, 100, 150}), kLooping);
  EXPECT_NEAR(Rider(AlongX({0, 50, 130, 150}), kLooping).After(old, 75).position[0], 90, 1e-9);
  SplineSpec<Vec2> detour = AlongX({0, 50, 50, 150, 150});
  detour.points[2][1] = detour.points[3][1] = 50;
  // A quarter of the way from 50 to 150, which is now 200 long.
  EXPECT_LT(Length(Rider(detour, kLooping).After(old, 75).position - Vec2{50, 50}), 1e-9);
}

TEST(Carry, APlaceThatIsGoneBecomesTheNearest) {
  const Rider old(AlongX({0, 50, 100}), kLooping);
  EXPECT_NEAR(Rider(AlongX({0, 50}), kLooping).After(old, 180).position[0], 50, 1e-9);
  EXPECT_NEAR(Rider(AlongX({50, 100}), kLooping).After(old, 120).position[0], 50, 1e-9);
  MoverSpec shorter = kLooping;
  shorter.from_distance = 30;
  shorter.to_distance = 60;
  const Rider now(AlongX({0, 50, 100}), shorter);
  EXPECT_NEAR(now.After(old, 110).position[0], 30, 1e-9);
  EXPECT_NEAR(now.After(old, 145).position[0], 45, 1e-9);
  EXPECT_NEAR(now.After(old, 190).position[0], 60, 1e-9);
}

TEST(Carry, ItKeepsItsShareOfAWait) {
  const Rider old(AlongX({0, 50, 100}), {.speed = 1000, .stops = {{1, 400}}});
  const Rider now(AlongX({0, 80, 300}), {.speed = 500, .stops = {{2, 7}, {1, 40}}});
  EXPECT_NEAR(now.TimeAfter(old, 50 + 100), 160 + 10, 1e-9);
}

TEST(Carry, OneThatHasArrivedDoesNotArriveAgain) {
  for (const Wrap wrap : {Wrap::kClamp, Wrap::kPingPong}) {
    for (const size_t point : {1, 2}) {
      MoverSpec spec{.speed = 37, .wrap = wrap, .markers = {{.point = point}}};
      const Rider now(AlongX({0, 33.3, 100}), spec);
      spec.stops = {{point, 9000}};
      const Rider old(AlongX({0, 33.3, 100}), spec);
      for (int step = 0; step < 50; ++step) {
        const double time_ms = now.TimeAfter(old, 3000 + 31.7 * step);
        std::vector<Firing> firings;
        ASSERT_TRUE(now.mover.events().Collect({time_ms, time_ms + 100}, 9, firings));
        EXPECT_EQ(firings.size(), 0);
        EXPECT_NEAR(now.mover.At(time_ms).position[0], point == 1 ? 33.3 : 100, 1e-9);
      }
    }
  }
}

TEST(Carry, OneAtTheEndOfABSplineStaysThereWhenThatGrows) {
  SplineSpec<Vec2> spline = AlongX({0, 10, 20, 30, 40, 50});
  spline.kind = SplineKind::kBSpline;
  const MoverSpec spec{.speed = 10, .wrap = Wrap::kPingPong, .stops = {{4, 5000}}};
  const Rider old(spline, spec);
  spline.points.push_back({200, 0});
  const MoverSample<Vec2> sample = Rider(spline, spec).After(old, 4000);
  EXPECT_NEAR(sample.position[0], 40, 1e-9);
  EXPECT_EQ(sample.velocity[0], 0);
}

TEST(Carry, ADetourThatReturnsToItsPointMovesNobodyElsewhere) {
  const Rider direct(AlongX({0, 100, 200}), kLooping);
  const Rider detour(AlongX({0, 100, 50, 100, 200}), kLooping);
  EXPECT_NEAR(detour.TimeAfter(direct, 120), 220, 1e-9);
  EXPECT_NEAR(detour.TimeAfter(direct, 80), 80, 1e-9);
  EXPECT_NEAR(direct.TimeAfter(detour, 220), 120, 1e-9);
}

TEST(Carry, OnTheWayBackItGoesOnBack) {
  const Rider old(AlongX({0, 100}), {.speed = 1000, .wrap = Wrap::kPingPong});
  const Rider now(AlongX({0, 100, 200}),
                  {.speed = 300, .ease = Ease::kQuadIn, .wrap = Wrap::kPingPong});
  const MoverSample<Vec2> sample = now.After(old, 380);
  EXPECT_NEAR(sample.position[0], 20, 1e-9);
  EXPECT_EQ(sample.lap, 3);
  EXPECT_LT(sample.velocity[0], 0);
}

TEST(Carry, FewerPassesLetItFinishTheOneThatItIsIn) {
  const Rider old(AlongX({0, 100}), kLooping);
  const MoverSample<Vec2> sample = Rider(AlongX({0, 100}), {.speed = 1000}).After(old, 930);
  EXPECT_NEAR(sample.position[0], 30, 1e-9);
  EXPECT_FALSE(sample.done);
}

TEST(Carry, AFinishedMoverStaysFinished) {
  const Rider old(AlongX({0, 100}), {.speed = 1000});
  for (const double time_ms : {100.0, 100.1, 5000.0})
    EXPECT_TRUE(Rider(AlongX({0, 100, 700.3}), {.speed = 33}).After(old, time_ms).done) << time_ms;
}

TEST(Carry, AnEditThatChangesNoTimingLeavesTheTimeToTheBit) {
  const MoverSpec spec{
      .speed = 37, .ease = Ease::kBounceOut, .wrap = Wrap::kPingPong, .stops = {{0, 300}, {1, 70}}};
  const Rider old(AlongX({0, 33, 100}), spec);
  const Rider now(AlongX({0, 33, 100}), spec);
  for (int step = -3; step < 400; ++step) EXPECT_EQ(now.TimeAfter(old, step * 47.3), step * 47.3);
}

class RandomCarries : public testing::Test {
 protected:
  double Between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  // Every kind, with a count of points that suits them all.
  SplineSpec<Vec2> DrawSpline(int variant) {
    SplineSpec<Vec2> spline{.kind = static_cast<SplineKind>(variant / 2 % 7),
                            .closed = variant % 2 == 1};
    for (int i = 0; i < (spline.closed ? 24 : 25); ++i) AddPoint(spline, i);
    return spline;
  }
  void AddPoint(SplineSpec<Vec2>& spline, int at) {
    spline.points.insert(spline.points.begin() + at, Vec2{Between(-99, 99), Between(-99, 99)});
    if (spline.kind == SplineKind::kHermite)
      spline.tangents.insert(spline.tangents.begin() + at,
                             Vec2{Between(-99, 99), Between(-99, 99)});
  }

  // It covers the whole spline, and never ends.
  MoverSpec DrawTiming(bool overshoots) {
    MoverSpec spec{.speed = Between(50, 900),
                   .wrap = Below(2) == 0 ? Wrap::kLoop : Wrap::kPingPong};
    constexpr Ease kWithin[] = {Ease::kQuadIn, Ease::kSineInOut, Ease::kBounceOut, Ease::kCubicOut};
    if (Below(2) == 0)
      spec.ease = overshoots ? static_cast<Ease>(Below(kEaseCount)) : kWithin[Below(4)];
    for (int i = Below(3); i > 0; --i)
      spec.stops.push_back({static_cast<size_t>(Below(24)), Between(0, 3000)});
    spec.reverse = Below(2) == 0;
    if (Below(3) == 0) spec.pace = Pace::kParameter;
    return spec;
  }

  std::mt19937_64 random_{12};
};

TEST_F(RandomCarries, ANewTimingNeverMovesIt) {
  for (int trial = 0; trial < 280; ++trial) {
    const SplineSpec<Vec2> spline = DrawSpline(trial);
    const Rider old(spline, DrawTiming(true));
    const MoverSpec spec = DrawTiming(true);
    const Rider now(spline, spec);
    // These eases skip a thousandth of the way, and have no time for the places there.
    const bool skips =
        spec.ease && ((spec.ease >= Ease::kExpoIn && spec.ease <= Ease::kExpoInOut) ||
                      (spec.ease >= Ease::kElasticIn && spec.ease <= Ease::kElasticInOut));
    const double most = skips ? now.mover.length() / 1024 : 1e-4;
    for (int i = 0; i < 20; ++i) {
      const double time_ms = Between(0, i % 2 == 0 ? 2e4 : 1e7);
      ASSERT_LT(Length(now.After(old, time_ms).position - old.mover.At(time_ms).position), most)
          << "trial " << trial << " at " << time_ms;
    }
  }
}

TEST_F(RandomCarries, PointsPutInFarAwayNeverMoveIt) {
  int checked = 0;
  for (int trial = 0; trial < 280; ++trial) {
    SplineSpec<Vec2> spline = DrawSpline(trial);
    // Every point shapes all of that kind.
    if (spline.kind == SplineKind::kBezier) continue;
    const MoverSpec spec = DrawTiming(false);
    const Rider old(spline, spec);
    for (int i = 0; i < 6; ++i) AddPoint(spline, 12);
    const Rider now(spline, spec);
    const Path<Vec2>& path = old.mover.path();
    for (int i = 0; i < 20; ++i) {
      const double time_ms = Between(0, 1e5);
      const MoverSample<Vec2> was = old.mover.At(time_ms);
      if (was.u > path.UOfPoint(6) && was.u < path.UOfPoint(18)) continue;
      ASSERT_LT(Length(now.After(old, time_ms).position - was.position), 1e-4)
          << "trial " << trial << " at " << time_ms;
      ++checked;
    }
  }
  EXPECT_GT(checked, 2000);
}

}  // namespace
}  // namespace curvecast
