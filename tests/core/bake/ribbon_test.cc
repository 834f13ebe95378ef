#include "curvecast/core/bake/ribbon.h"

#include <gmock/gmock.h>

#include <bit>
#include <numbers>
#include <random>

#include "curvecast/tests/core/motion/sample_paths.h"

namespace curvecast {
namespace {

using Count = RibbonOptions::Count;
using Spacing = RibbonOptions::Spacing;
using Ribbon = std::vector<RibbonSection>;
constexpr double kPi = std::numbers::pi;

template <typename T>
Ribbon RibbonOf(const SplineSpec<T>& spec, const RibbonOptions& options,
                const PathDetails& details = {}) {
  return BakeRibbon(PathOf(spec, details), options).value();
}

SplineSpec<Vec2> Ring(double radius) {
  SplineSpec<Vec2> ring = {.closed = true};
  for (int i = 0; i < 90; ++i) {
    ring.points.push_back({radius * std::cos(i * kPi / 45), radius * std::sin(i * kPi / 45)});
  }
  return ring;
}

SplineSpec<Vec2> Square() { return Polyline<Vec2>({{0, 0}, {10, 0}, {10, 10}, {0, 10}}, true); }

// The area of the mesh. Expects no triangle to be reversed or not a number.
double SoundArea(const Ribbon& ribbon) {
  double area = 0;
  int unsound = 0;
  for (size_t i = 0; i + 1 < ribbon.size(); ++i) {
    const Vec3 quad[] = {ribbon[i].left, ribbon[i].right, ribbon[i + 1].left, ribbon[i + 1].right};
    for (const int first : {0, 3}) {
      const Vec3& apex = quad[kRibbonTriangles[first]];
      const Vec3 normal =
          Cross(quad[kRibbonTriangles[first + 1]] - apex, quad[kRibbonTriangles[first + 2]] - apex);
      unsound += Dot(normal, ribbon[i].normal + ribbon[i + 1].normal) >= 0 ? 0 : 1;
      area += Length(normal) / 2;
    }
  }
  EXPECT_EQ(unsound, 0);
  return area;
}

// How many pairs of pieces of the left edge cross, in 2D.
int LeftCrossings(const Ribbon& ribbon) {
  const auto splits = [&](size_t line, size_t piece) {
    const Vec3& from = ribbon[line].left;
    const Vec3 along = ribbon[line + 1].left - from;
    const double start = Cross(along, ribbon[piece].left - from)[2];
    const double end = Cross(along, ribbon[piece + 1].left - from)[2];
    return std::min(start, end) < -1e-12 && std::max(start, end) > 1e-12;
  };
  int crossings = 0;
  for (size_t i = 0; i + 1 < ribbon.size(); ++i) {
    for (size_t j = 0; j < i; ++j) crossings += splits(i, j) && splits(j, i) ? 1 : 0;
  }
  return crossings;
}

MATCHER_P(IsAt, point, "") { return Length(arg - point) < 1e-9; }

TEST(Ribbon, TakesItsWidthsFromThePointsUnlessGivenOne) {
  const Ribbon ribbon = RibbonOf(Polyline<Vec2>({{0, 0}, {10, 0}}),
                                 {.density = Spacing{3}, .width_right = 2, .texture_length = 4},
                                 {.width_left = {1, 3}, .width_right = {7, 7}});
  ASSERT_EQ(ribbon.size(), 5);
  EXPECT_THAT(ribbon[0].left, IsAt(Vec3{0, 1, 0}));
  EXPECT_THAT(ribbon[2].left, IsAt(Vec3{5, 2, 0}));
  EXPECT_THAT(ribbon[4].right, IsAt(Vec3{10, -2, 0}));
  EXPECT_EQ(ribbon[1].normal, (Vec3{0, 0, 1}));
  EXPECT_DOUBLE_EQ(ribbon[1].distance, 2.5);
  EXPECT_DOUBLE_EQ(ribbon[1].v, 0.625);
}

TEST(Ribbon, BanksWithTheRoll) {
  for (const uint32_t smoothing : {0, 2}) {
    const Ribbon ribbon =
        RibbonOf(Polyline<Vec3>({{0, 0, 0}, {0, 0, 8}}),
                 {.density = Count{9}, .width_left = 2, .width_right = 2, .smoothing = smoothing},
                 {.roll = {kPi / 6, kPi / 6}});
    EXPECT_THAT(ribbon[4].left, IsAt(Vec3{std::sqrt(3), 1, 4}));
    EXPECT_THAT(ribbon[4].normal, IsAt(Vec3{-0.5, std::sqrt(3) / 2, 0}));
    EXPECT_THAT(ribbon[8].right, IsAt(Vec3{-std::sqrt(3), -1, 8}));
    EXPECT_NEAR(SoundArea(ribbon), 32, 1e-9);
  }
}

TEST(Ribbon, MitresCornersAtAnyDensityAndAcrossTheSeam) {
  using Density = decltype(RibbonOptions::density);
  for (const Density density : std::initializer_list<Density>{
           Count{5}, Count{18}, Count{41}, Count{333}, Spacing{100}, Spacing{0.7}, Spacing{0.01}}) {
    const Ribbon ribbon =
        RibbonOf(Square(), {.density = density, .width_left = 3, .width_right = 1});
    SCOPED_TRACE(ribbon.size());
    EXPECT_THAT(ribbon[0].left, IsAt(Vec3{3, 3, 0}));
    EXPECT_THAT(ribbon[0].right, IsAt(Vec3{-1, -1, 0}));
    EXPECT_NEAR(SoundArea(ribbon), 12 * 12 - 4 * 4, 1e-9);
  }
}

TEST(Ribbon, ClosesALoopBitForBitOnAWholeRepeat) {
  const Ribbon ribbon =
      RibbonOf(Ring(10), {.density = Count{77}, .width_left = 1, .width_right = 2});
  const auto bits = [](const RibbonSection& section) {
    return std::bit_cast<std::array<uint64_t, 9>>(
        std::array{section.left, section.right, section.normal});
  };
  EXPECT_EQ(bits(ribbon.front()), bits(ribbon.back()));
  EXPECT_EQ(ribbon.back().v, 21);  // 20 pi over a width of 3.
}

TEST(Ribbon, SmoothsARingToTheRadiusOfItsMovingAverage) {
  const Ribbon ribbon =
      RibbonOf(Ring(10), {.density = Count{31}, .width_left = 1, .width_right = 2, .smoothing = 2});
  const double radius = 10 * (1 + 2 * std::cos(kPi / 15) + 2 * std::cos(2 * kPi / 15)) / 5;
  for (const RibbonSection& section : ribbon) {
    EXPECT_NEAR(Length(section.left), radius - 1, 1e-6);
    EXPECT_NEAR(Length(section.right), radius + 2, 1e-6);
  }
}

TEST(Ribbon, TrimsTheLoopOfATightBendAndKeepsTheWidth) {
  // The parabola y = x^2, whose offset by 2 crosses itself on the axis at y = 2^2 + 1/4.
  const SplineSpec<Vec2> bend = {.kind = SplineKind::kQuadratic,
                                 .points = {{-4, 16}, {0, -16}, {4, 16}}};
  const Ribbon ribbon = RibbonOf(bend, {.density = Count{401}, .width_left = 2, .width_right = 2});
  EXPECT_LT(Length(ribbon[200].left - Vec3{0, 4.25, 0}), 1e-2);
  EXPECT_THAT(ribbon[200].right, IsAt(Vec3{0, -2, 0}));
  EXPECT_GT(SoundArea(ribbon), 0);
  EXPECT_EQ(LeftCrossings(ribbon), 0);
}

TEST(Ribbon, SharesTheRoomBetweenTheLegsOfAHairpin) {
  const auto hairpin = Polyline<Vec2>({{0, 0}, {30, 0}, {30, 2}, {0, 2}});
  for (const double spacing : {1.7, 0.2}) {
    const Ribbon ribbon =
        RibbonOf(hairpin, {.density = Spacing{spacing}, .width_left = 3, .width_right = 3});
    EXPECT_NEAR(SoundArea(ribbon), 33 * 8, 2);
    EXPECT_EQ(LeftCrossings(ribbon), 0);
  }
}

TEST(Ribbon, DoesNotCrossItsInnerEdgeInAnyHairpin) {
  std::mt19937 random(1);
  const auto upto = [&](double most) { return most * static_cast<double>(random() % 1000) / 1000; };
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    const double half_angle = 0.03 + upto(1.5);
    const double tip = 0.01 + upto(3);
    const double x = -40 * std::cos(half_angle);
    const double y = tip + 40 * std::sin(half_angle);
    const SplineSpec<Vec2> hairpin = {
        .kind = trial % 2 == 0 ? SplineKind::kLinear : SplineKind::kCatmullRom,
        .points = {{x, -y}, {0, -tip}, {0.7 * tip, 0}, {0, tip}, {x, y}}};
    const Ribbon ribbon = RibbonOf(hairpin, {Count{20 + random() % 150}, 0.5 + upto(5), 1});
    EXPECT_GT(SoundArea(ribbon), 0);
    EXPECT_EQ(LeftCrossings(ribbon), 0);
  }
}

TEST(Ribbon, KeepsApartTheLegsOfAHairpinThatDrawTogetherAgain) {
  // Its legs bow inwards, far from the bend, to just less than two widths apart.
  const SplineSpec<Vec2> hairpin = {
      .points = {{-39.962, -4.722}, {0, -2.983}, {2.088, 0}, {0, 2.983}, {-39.962, 4.722}}};
  const Ribbon ribbon = RibbonOf(hairpin, {Count{119}, 4.615, 1});
  EXPECT_GT(SoundArea(ribbon), 0);
  EXPECT_EQ(LeftCrossings(ribbon), 0);
}

TEST(Ribbon, FillsARingThatIsSmallerThanItsWidth) {
  const Ribbon ribbon =
      RibbonOf(Ring(1), {.density = Count{200}, .width_left = 5, .width_right = 1});
  EXPECT_NEAR(SoundArea(ribbon), 4 * kPi, 0.01);
  EXPECT_EQ(LeftCrossings(ribbon), 0);
}

TEST(Ribbon, KeepsItsWidthWhereTheRoadCrossesItself) {
  const SplineSpec<Vec2> eight = {.closed = true,
                                  .points = {{-30, -20}, {30, 20}, {30, -20}, {-30, 20}}};
  for (const RibbonSection& section :
       RibbonOf(eight, {.density = Count{200}, .width_left = 1, .width_right = 1})) {
    EXPECT_NEAR(Length(section.left - section.right), 2, 1e-9);
  }
}

TEST(Ribbon, ReversesNoTriangleOfAScribble) {
  std::mt19937 random(7);
  // A coarse grid gives coincident points, cusps, vertical runs and paths that double back.
  const auto pick = [&](uint32_t choices) { return static_cast<double>(random() % choices); };
  for (uint32_t trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    SplineSpec<Vec3> spec = {.kind = trial % 2 == 0 ? SplineKind::kLinear : SplineKind::kCatmullRom,
                             .closed = trial % 3 == 0,
                             .points = {{-1, 0, 0}}};
    PathDetails details;
    for (int i = 0; i < 6; ++i) {
      spec.points.push_back({pick(5), trial % 5 < 2 ? pick(3) : 0, pick(5)});
      details.width_left.emplace_back(pick(20) / 8);
      if (trial % 7 == 0) details.roll.emplace_back(pick(3));
    }
    const RibbonOptions options = {.density = Count{5 + random() % 200},
                                   .width_right = 0.5,
                                   .smoothing = trial % 11 == 0 ? 1U : 0U};
    const Ribbon ribbon = RibbonOf(spec, options, details);
    EXPECT_GT(SoundArea(ribbon), 0);
    EXPECT_NEAR(Length(ribbon[ribbon.size() / 2].normal), 1, 1e-12);
  }
}

TEST(Ribbon, NamesTheFieldThatItRefuses) {
  const struct {
    RibbonOptions options;
    const char* message;
  } cases[] = {
      {{Count{1}, 1, 1}, "count: must be 2 or more, got 1"},
      {{Spacing{0}, 1, 1}, "spacing: must be finite and positive, got 0"},
      {{Count{9}, 1}, "width_right: is required"},
      {{Count{9}, -1, 1}, "width_left: must be from 0"},
      {{Count{9}, 1, NAN}, "width_right: must be from 0"},
      {{Count{9}, 1, 1, 4}, "smoothing: must be at most 3"},
      {{Count{9}, 1, 1, 0, 0}, "texture_length: must be finite and positive"},
      {{Spacing{1e-320}, 1, 1}, "spacing: a ribbon has at most"},
  };
  for (const auto& c : cases) {
    const auto ribbon = BakeRibbon(PathOf(Square()), c.options);
    ASSERT_FALSE(ribbon) << c.message;
    EXPECT_THAT(ribbon.error().message, testing::StartsWith(c.message));
  }
  EXPECT_FALSE(BakeRibbon(PathOf(Polyline<Vec2>({{1, 1}, {1, 1}})), {Count{9}, 1, 1}));
}

}  // namespace
}  // namespace curvecast
