// A route is its legs, exactly.

#include <gmock/gmock.h>

#include <random>

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/motion/mover.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using PathPtr3 = std::shared_ptr<const Path<Vec3>>;

// Legs on splines of every kind, each moved so that it begins where the one before it ends.
struct RandomRoute {
  explicit RandomRoute(int seed) : random(seed) {
    Vec3 end{};
    for (int i = 0; i < 6; ++i) {
      SplineSpec<Vec3> spec{.kind = static_cast<SplineKind>(random() % 7), .closed = OneIn(2)};
      PathDetails details{.framing = static_cast<Framing>(random() % 3), .channels = {{"grip"}}};
      for (int point = 0; point < (spec.closed ? 6 : 7); ++point) {
        spec.points.push_back({Within(50), Within(50), Within(50)});
        if (spec.kind == SplineKind::kHermite) spec.tangents.push_back({Within(90), 9, Within(90)});
        details.roll.emplace_back(Within(1));
        details.width_left.emplace_back(3 + Within(1));
        details.width_right.emplace_back(7 + Within(1));
        details.channels[0].values.emplace_back(Within(1));
      }
      const Spline<Vec3> shape = Spline<Vec3>::Create(spec).value();
      const double from = shape.length() * (0.25 + Within(0.2)) * (spec.closed ? 3 : 1);
      const double to = from + shape.length() * (0.3 + Within(0.2));
      const bool reverse = OneIn(2);
      const Vec3 move = end - shape.AtDistance(reverse ? to : from);
      for (Vec3& point : spec.points) point = point + move;
      end = shape.AtDistance(reverse ? from : to) + move;
      legs.push_back({std::make_shared<Path<Vec3>>(Path<Vec3>::Create(spec, details).value()), from,
                      to, reverse});
    }
    path = std::make_shared<Path<Vec3>>(Path<Vec3>::Join(legs).value());
  }

  bool OneIn(int chances) { return random() % chances == 0; }
  double Within(double reach) { return std::uniform_real_distribution(-reach, reach)(random); }

  std::mt19937_64 random;
  std::vector<PathLeg<Vec3>> legs;
  PathPtr3 path;
};

TEST(Route, HasTheShapeFrameWidthsAndChannelsOfItsLegs) {
  for (int seed = 0; seed < 40; ++seed) {
    RandomRoute route(seed);
    const Path<Vec3>& joined = *route.path;
    double start = 0;
    for (size_t i = 0; i < route.legs.size(); ++i) {
      const PathLeg<Vec3>& leg = route.legs[i];
      const Path<Vec3>& own = *leg.path;
      const double to = leg.to_distance.value_or(0);
      const double length = to - leg.from_distance;
      const double sign = leg.reverse ? -1 : 1;
      EXPECT_NEAR(joined.spline().DistanceAt(joined.UOfPoint(i)), start, 1e-9);
      for (const double share : {0.013, 0.37, 0.71, 0.989}) {
        const double distance = start + share * length;
        const double u = joined.spline().UAt(distance);
        const double own_u =
            own.spline().UAt((leg.reverse ? to : leg.from_distance) + sign * share * length);
        EXPECT_NEAR(joined.spline().DistanceAt(u), distance, 1e-8);
        EXPECT_LT(Length(joined.spline().AtDistance(distance) - own.spline().At(own_u)), 1e-9);
        EXPECT_LT(Length(joined.spline().At(u) - own.spline().At(own_u)), 1e-9);
        EXPECT_LT(Length(joined.spline().Direction(u) - own.spline().Direction(own_u) * sign),
                  1e-8);
        EXPECT_LT(Length(joined.Up(u) - own.Up(own_u)), 1e-7);
        EXPECT_NEAR(joined.Curvature(u), own.Curvature(own_u), 1e-7);
        EXPECT_NEAR(joined.Roll(u), own.Roll(own_u) * sign, 1e-8);
        EXPECT_NEAR(joined.WidthLeft(u), leg.reverse ? own.WidthRight(own_u) : own.WidthLeft(own_u),
                    1e-8);
        EXPECT_NEAR(joined.Channel(0, u).value_or(9), own.Channel(0, own_u).value_or(7), 1e-8);
        const int segment = static_cast<int>(u);
        const BezierCurve<Vec3> curve = joined.spline().Segment(segment);
        EXPECT_LT(Length(curve.At(u - segment) - own.spline().At(own_u)), 1e-8);
        EXPECT_LT(Length(curve.Tangent(u - segment) - joined.spline().Tangent(u)), 1e-7);
      }
      start += length;
    }
    EXPECT_NEAR(joined.spline().length(), start, 1e-9);
  }
}

TEST(Route, ABatchGivesTheBitsOfSingleCalls) {
  for (int seed = 0; seed < 10; ++seed) {
    RandomRoute route(seed);
    const Spline<Vec3>& spline = route.path->spline();
    std::vector<double> distances = {0, spline.length(), NAN, -1, 1e300};
    for (int u = 0; u < spline.segment_count(); ++u) distances.push_back(spline.DistanceAt(u));
    for (int i = 0; i < 600; ++i) distances.push_back(spline.length() * (0.5 + route.Within(0.5)));
    std::vector<Vec3> points(distances.size());
    spline.AtDistance(distances, points);
    for (size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(points[i], spline.AtDistance(distances[i])) << distances[i];
      ASSERT_EQ(points[i], spline.PoseAtDistance(distances[i]).position);
    }
  }
}

TEST(Route, ALegMayBeOnARoute) {
  for (int seed = 0; seed < 20; ++seed) {
    const PathPtr3 inner = RandomRoute(seed).path;
    const double from = inner->spline().length() * 0.1;
    const double to = inner->spline().length() * 0.8;
    const std::vector<PathLeg<Vec3>> legs = {{inner, from, to}, {inner, from, to, true}};
    const Path<Vec3> there_and_back = Path<Vec3>::Join(legs, /*closed=*/true).value();
    for (int i = 0; i <= 40; ++i) {
      const double along = (to - from) * i / 40;
      const Vec3 want = inner->spline().AtDistance(from + along);
      EXPECT_LT(Length(there_and_back.spline().AtDistance(along) - want), 1e-9);
      EXPECT_LT(Length(there_and_back.spline().AtDistance(-along) - want), 1e-9);
    }
  }
}

TEST(Route, TheNearestPlaceIsNoFurtherThanAnyOfADenseScan) {
  for (int seed = 0; seed < 20; ++seed) {
    RandomRoute route(seed);
    const Spline<Vec3>& spline = route.path->spline();
    const NearestIndex<Vec3> index(spline);
    for (int trial = 0; trial < 10; ++trial) {
      const Vec3 point = {route.Within(80), route.Within(80), route.Within(80)};
      const DistanceWindow window = {spline.length() * (0.5 + route.Within(0.3)),
                                     spline.length() / 6};
      for (const bool whole : {true, false}) {
        const auto found = index.Find(point, whole ? std::nullopt : std::optional(window));
        const double from = whole ? 0 : window.around - window.reach;
        const double to = whole ? spline.length() : window.around + window.reach;
        EXPECT_THAT(found.distance,
                    testing::AllOf(testing::Ge(from - 1e-6), testing::Le(to + 1e-6)));
        for (int i = 0; i <= 500; ++i)
          ASSERT_LE(found.gap,
                    Length(spline.AtDistance(from + (to - from) * i / 500) - point) + 1e-6);
      }
    }
  }
}

std::shared_ptr<const Path<Vec2>> Polyline(std::vector<Vec2> points) {
  return std::make_shared<Path<Vec2>>(
      Path<Vec2>::Create({.kind = SplineKind::kLinear, .points = std::move(points)}).value());
}

TEST(Route, AtACornerItFacesTheOutgoingLeg) {
  const auto bend = Polyline({{0, 0}, {10, 0}, {10, 10}});
  const struct {
    const char* promise;
    PathLeg<Vec2> leg;
    double distance;
    Vec2 want;
  } cases[] = {
      {"forward", {bend}, 10, {0, 1}},
      {"in reverse", {bend, 0, {}, true}, 10, {-1, 0}},
      {"an end on the corner is on the leg before it", {bend, 0, 10}, 10, {1, 0}},
      {"so is a start in reverse", {bend, 0, 10, true}, 0, {-1, 0}},
      {"a start that misses the corner by rounding", {bend, 10 - 1e-12}, 0, {0, 1}},
  };
  for (const auto& c : cases) {
    const Path<Vec2> route = Path<Vec2>::Join({&c.leg, 1}).value();
    EXPECT_EQ(route.spline().DirectionAtDistance(c.distance), c.want) << c.promise;
  }
}

TEST(Route, SharesTheTablesOfItsLegs) {
  std::vector<Vec2> points;
  points.reserve(20'000);
  for (int i = 0; i < 20'000; ++i) points.push_back({1.0 * i, 1.0 * (i % 2)});
  const std::vector<PathLeg<Vec2>> legs = {{Polyline(points)}};
  EXPECT_LT(Path<Vec2>::Join(legs).value().HeapBytes(), 1'000);
}

TEST(Route, NamesTheLegThatIsWrong) {
  const auto line = Polyline({{0, 0}, {10, 0}});
  const auto error = [](const std::vector<PathLeg<Vec2>>& legs, bool closed = false) {
    return Path<Vec2>::Join(legs, closed).error().message;
  };
  EXPECT_THAT(error({}), HasSubstr("legs: must not be empty"));
  EXPECT_THAT(error({{line, 0, 4}, {line, 5}}),
              HasSubstr("legs[1]: must begin where legs[0] ends, but is 1 away"));
  EXPECT_THAT(error({{line, 0, 4}, {line, 4}}, true),
              HasSubstr("legs[0]: must begin where legs[1] ends"));
  EXPECT_THAT(error({{line, 6, 4}}), HasSubstr("legs[0].to_distance"));
  EXPECT_THAT(error({{line, NAN}}), HasSubstr("legs[0].from_distance"));
}

TEST(Route, RoutesWithinRoutesCannotGrowWithoutEnd) {
  Result<Path<Vec2>> route = *Polyline({{0, 0}, {10, 0}});
  for (int depth = 0; route && depth < 30; ++depth) {
    const auto inner = std::make_shared<const Path<Vec2>>(*route);
    route = Path<Vec2>::Join(std::vector<PathLeg<Vec2>>{{inner}, {inner, 0, {}, true}});
  }
  ASSERT_FALSE(route);
  EXPECT_THAT(route.error().message, HasSubstr("at most 100000"));
}

TEST(SplineJoins, AnEndLeavesAlongTheLineAndTheRestIsAsItWas) {
  for (const SplineKind kind : {SplineKind::kCatmullRom, SplineKind::kQuadratic, SplineKind::kCubic,
                                SplineKind::kBezier, SplineKind::kHermite, SplineKind::kBSpline}) {
    SplineSpec<Vec2> spec{.kind = kind,
                          .points = {{0, 0}, {10, 4}, {20, 9}, {30, 9}, {40, 9}, {50, 5}, {60, 0}}};
    if (kind == SplineKind::kHermite) spec.tangents.resize(7, {10, 1});
    const Spline<Vec2> free = Spline<Vec2>::Create(spec).value();
    spec.start_join = {Vec2{-1, 0}};
    spec.end_join = {Vec2{1, 0}};
    const Spline<Vec2> joined = Spline<Vec2>::Create(spec).value();
    SCOPED_TRACE(static_cast<int>(kind));
    EXPECT_EQ(joined.At(0), (Vec2{0, 0}));
    EXPECT_EQ(joined.AtDistance(joined.length()), (Vec2{60, 0}));
    EXPECT_EQ(joined.Direction(0), (Vec2{1, 0}));
    EXPECT_EQ(joined.Direction(joined.segment_count()), (Vec2{1, 0}));
    for (int u = 1; u < joined.segment_count(); ++u) {
      EXPECT_LT(Length(joined.At(u - 1e-9) - free.At(u)), 1e-6);
      EXPECT_LT(Length(joined.Direction(u - 1e-9) - free.Direction(u - 1e-9)), 1e-6);
    }
    double chords = 0;
    for (int i = 0; i < 18'000; ++i)
      chords += Length(joined.AtUFraction((i + 1) / 18'000.0) - joined.AtUFraction(i / 18'000.0));
    EXPECT_NEAR(joined.length(), chords, 1e-5);
  }
}

}  // namespace
}  // namespace curvecast
