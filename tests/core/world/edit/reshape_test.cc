// Reshape on seeded splines of every kind, judged by sampling what a publish of its answer gives.

#include "curvecast/core/world/edit/reshape.h"

#include <gmock/gmock.h>

#include <random>

#include "curvecast/core/world/assets/places.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using v1::Spline;

constexpr Spline::Kind kEveryKind[] = {Spline::CATMULL_ROM, Spline::LINEAR, Spline::QUADRATIC,
                                       Spline::CUBIC,       Spline::BEZIER, Spline::HERMITE,
                                       Spline::BSPLINE};

// A catalog whose spline "s" is edited.
class Level {
 public:
  explicit Level(const std::string& puts) { Must(world_.Publish(puts)); }

  [[nodiscard]] Result<v1::ReshapeResponse> Ask(const std::string& operation,
                                                const Limits& limits = {},
                                                std::span<const std::string> readable = {}) const {
    return Reshape(world_.history(), Parse<v1::ReshapeRequest>("target {name: 's'} " + operation),
                   limits, readable);
  }

  v1::ReshapeResponse Apply(const std::string& operation) {
    v1::ReshapeResponse reply = Must(Ask(operation));
    v1::PublishRequest publish;
    *publish.mutable_puts() = reply.dependents();
    *publish.add_puts() = reply.asset();
    std::string text;
    google::protobuf::TextFormat::PrintToString(publish, &text);
    Must(world_.Publish(text));
    return reply;
  }

  [[nodiscard]] const v1::Asset& Spec(const std::string& name) const {
    return world_.timeline.newest()->Find(name)->spec();
  }
  [[nodiscard]] const PathAsset& Path(const std::string& name = "s") const {
    return *(*world_.timeline.newest()->Find(name)->Compiled())->as_path();
  }
  [[nodiscard]] Vec4 At(double distance, const std::string& name = "s") const {
    return Path(name).PoseAt(distance).position;
  }
  [[nodiscard]] double Length() const { return Path().way().length(); }

  // Where each place is that the assets of Sketcher::WithPlaces name.
  [[nodiscard]] std::vector<Vec4> Places() const {
    std::vector<Vec4> places;
    for (const char* name : {"s", "trip"}) {
      for (const char* marker : {"a", "b", "c"}) {
        const auto found = DistanceOfMarker(Path(name), std::string(name) + marker);
        if (found) places.push_back(At(*found, name));
      }
    }
    const v1::Mover& mover = Spec("car").mover();
    for (const v1::Stop& stop : mover.stops())
      places.push_back(
          At(stop.has_distance() ? stop.distance() : Must(DistanceOfPoint(Path(), stop.point()))));
    const RangeDistances range = Must(ReadRange(Path(), mover));
    places.insert(places.end(), {At(range.from), At(*range.to), At(0, "siding"), At(0, "trip")});
    return places;
  }

 private:
  TestWorld world_;
};

// The furthest that the spline of `a` is from that of `b`.
double Straying(const Level& a, const Level& b) {
  double most = 0;
  for (int i = 0; i <= 300; ++i)
    most = std::max(most, b.Path().NearestTo(a.At(a.Length() * i / 300), {}).gap);
  return most;
}

double FurthestPlace(const Level& a, const Level& b) {
  const std::vector<Vec4> before = a.Places();
  const std::vector<Vec4> after = b.Places();
  EXPECT_EQ(before.size(), after.size());
  double most = 0;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i)
    most = std::max(most, Length(before[i] - after[i]));
  return most;
}

class Sketcher {
 public:
  explicit Sketcher(unsigned seed) : random_(seed) {}

  double Between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_()) / 0x1p32;
  }
  int Below(int end) { return static_cast<int>(random_() % end); }

  // A wobbly ring of radius about 100, or most of one, with places of every sort on it. Rounds take
  // turns in kind, in being closed, in dimensions, and in beginning at a junction.
  Level WithPlaces(int round) {
    kind = kEveryKind[round % 7];
    closed = round / 7 % 2 == 1;
    dimensions = 2 + round / 14 % 2;
    is_tied = !closed && round / 28 % 2 == 1;
    count = kind == Spline::BEZIER ? 3 + Below(6) : 12 + (closed ? 0 : 1);
    std::string points;
    for (int i = 0; i < count; ++i) {
      const double angle = (closed ? 6.28 : 5) * (i + Between(-0.2, 0.2)) / count;
      const double radius = Between(85, 115);
      points += i == 0 && is_tied ? "points {on {spline: 'host' distance: 30}"
                                  : "points {position: " +
                                        Vector(radius * std::cos(angle), radius * std::sin(angle));
      if (kind == Spline::HERMITE)
        points += " tangent: " + Vector(-45 * std::sin(angle), 45 * std::cos(angle));
      points += "} ";
    }
    const std::string spline =
        fmt::format("kind: {} closed: {} {}", Spline::Kind_Name(kind), closed, points);
    const std::string host = fmt::format(
        "puts {{name: 'host' spline {{points {{position: {}}} points {{position: {}}}}}}}",
        Vector(90, -30), Vector(110, 30));
    const double length = Level(host + "puts {name: 's' spline {" + spline + "}}").Length();
    const std::string fork = Below(2) == 0 ? fmt::format("point: {}", count / 2 + Below(count / 2))
                                           : fmt::format("distance: {}", Between(0.4, 1) * length);
    return Level(host + fmt::format(R"(
      puts {{name: 's' spline {{{} markers {{name: 'sa' point: {}}} markers {{name: 'sb' distance: {}}}}}}}
      puts {{name: 'siding' spline {{points {{on {{spline: 's' {}}}}} points {{position: {}}}}}}}
      puts {{name: 'trip' route {{legs {{spline: 's' to_{}}} legs {{spline: 'siding'}}
                                markers {{name: 'tripc' distance: {}}}}}}}
      puts {{name: 'car' mover {{spline: 's' speed: 1 from_distance: {} to_point: {}
                               stops {{point: {}}} stops {{distance: {}}}}}}})",
                                    spline, Below(count), Between(0, length), fork,
                                    Vector(300, 300), fork, Between(0, 0.2) * length,
                                    Between(0.01, 0.2) * length, count - 1, Below(count),
                                    Between(0, length)));
  }

  std::string Vector(double x, double y) {
    return dimensions == 2 ? fmt::format("[{}, {}]", x, y)
                           : fmt::format("[{}, {}, {}]", x, y, Between(-9, 9));
  }

  std::string SplitOf(const Level& level, bool exact) {
    const double u = Below(level.Path().way().ruler().segment_count) + Between(0.05, 0.95);
    return fmt::format("split {{u: {} exact: {}}}", u, exact);
  }

  Spline::Kind kind{};
  bool closed = false;
  bool is_tied = false;
  int dimensions = 2;
  int count = 0;

 private:
  std::mt19937 random_;
};

constexpr int kRounds = 56 * 5;
// Distances are true to 1e-8 of a length of about 600.
constexpr double kExact = 5e-5;

TEST(Reshape, AnExactSplitKeepsTheShapeAndEveryPlace) {
  Sketcher sketcher(1);
  for (int round = 0; round < kRounds; ++round) {
    const Level old = sketcher.WithPlaces(round);
    Level level = old;
    const auto reply = level.Apply(sketcher.SplitOf(old, true));
    EXPECT_GT(reply.asset().spline().points_size(), sketcher.count) << round;
    EXPECT_LT(std::max(Straying(old, level), Straying(level, old)), 1e-9) << round;
    EXPECT_LT(FurthestPlace(old, level), kExact) << round;
    EXPECT_EQ(reply.error(), 0) << round;
  }
}

TEST(Reshape, ASplitThatKeepsTheKindChangesLittleAndSaysHowMuch) {
  Sketcher sketcher(2);
  for (int round = 0; round < 3 * kRounds; ++round) {
    if (round % 7 != 0 && round % 7 != 6) continue;
    const Level old = sketcher.WithPlaces(round);
    Level level = old;
    const auto reply = level.Apply(sketcher.SplitOf(old, false));
    EXPECT_EQ(reply.asset().spline().kind(), sketcher.kind);
    EXPECT_EQ(reply.asset().spline().points_size(), sketcher.count + 1);
    EXPECT_LT(reply.error(), 6) << round;
    EXPECT_LE(Straying(old, level), 1.02 * reply.error() + kExact) << round;
    EXPECT_LE(FurthestPlace(old, level), 1.02 * reply.error() + kExact) << round;
  }
}

TEST(Reshape, DeletingTheNewPointUndoesASplit) {
  Sketcher sketcher(3);
  for (int round = 0; round < kRounds; ++round) {
    const Level old = sketcher.WithPlaces(round);
    if (sketcher.kind == Spline::BSPLINE) continue;
    Level level = old;
    const uint32_t added = level.Apply(sketcher.SplitOf(old, false)).added();
    level.Apply(fmt::format("delete_points {{indices: {}}}", added));
    EXPECT_LT(std::max(Straying(old, level), Straying(level, old)), 1e-6) << round;
  }
}

TEST(Reshape, DeletingPointsMovesNoPlaceFurtherThanTheCurve) {
  Sketcher sketcher(4);
  int places_kept = 0;
  for (int round = 0; round < 2 * kRounds; ++round) {
    const Level old = sketcher.WithPlaces(round);
    Level level = old;
    // The first point too, which moves the start or the seam.
    const int first = sketcher.Below(3) == 0 ? 0 : sketcher.Below(sketcher.count);
    const int second = sketcher.count > 8 ? sketcher.Below(sketcher.count) : first;
    const auto reply =
        level.Apply(fmt::format("delete_points {{indices: [{}, {}]}}", first, second));
    EXPECT_LE(FurthestPlace(old, level), 1.1 * reply.error() + kExact) << round;
    const std::vector<Vec4> before = old.Places();
    const std::vector<Vec4> after = level.Places();
    // A place that is still on the curve has not moved.
    for (size_t i = 0; i < before.size(); ++i) {
      if (level.Path().NearestTo(before[i], {}).gap > 1e-9) continue;
      EXPECT_LT(Length(before[i] - after[i]), kExact) << round << " " << i;
      ++places_kept;
    }
  }
  EXPECT_GT(places_kept, 1000);
}

TEST(Reshape, ExtendingKeepsTheOldPartAndEveryPlace) {
  Sketcher sketcher(5);
  for (int round = 0; round < 2 * kRounds; ++round) {
    const Level old = sketcher.WithPlaces(round);
    const bool at_start = sketcher.Below(2) == 0;
    const std::string operation = fmt::format("extend {{position: {} at_start: {}}}",
                                              sketcher.Vector(at_start ? 110 : 70, -60), at_start);
    if (sketcher.closed || (sketcher.kind == Spline::BSPLINE && sketcher.is_tied && at_start)) {
      EXPECT_EQ(ErrorOf(old.Ask(operation)).code, ErrorCode::kInvalidArgument);
      continue;
    }
    Level level = old;
    const auto reply = level.Apply(operation);
    const double allowed = sketcher.kind == Spline::CATMULL_ROM ? 1.02 * reply.error()
                           : sketcher.kind == Spline::BEZIER    ? 1e-4 * old.Length()
                                                                : 0;
    EXPECT_LE(Straying(old, level), allowed + 1e-9) << round;
    EXPECT_LE(FurthestPlace(old, level), allowed + kExact) << round;
    EXPECT_GT(level.Length(), old.Length() + 5) << round;
    if (sketcher.kind == Spline::BSPLINE) continue;
    EXPECT_EQ(level.At(at_start ? 0 : level.Length())[1], -60) << round;
  }
}

TEST(Reshape, MovingAPointLeavesPlacesOnOtherSegments) {
  Sketcher sketcher(6);
  int places_kept = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Level old = sketcher.WithPlaces(round);
    // It has only one segment.
    if (sketcher.kind == Spline::BEZIER) continue;
    Level level = old;
    const int point = 1 + sketcher.Below(sketcher.count - 1);
    level.Apply(fmt::format("move_points {{moves {{point: {} position: {}}}}}", point,
                            sketcher.Vector(200, 250)));
    EXPECT_EQ(level.Spec("s").spline().points(point).position(0), 200);
    const std::vector<Vec4> before = old.Places();
    const std::vector<Vec4> after = level.Places();
    for (size_t i = 0; i < before.size(); ++i) {
      if (level.Path().NearestTo(before[i], {}).gap > 1e-9) continue;
      EXPECT_LT(Length(before[i] - after[i]), kExact) << round << " " << i;
      ++places_kept;
    }
  }
  EXPECT_GT(places_kept, 500);
}

constexpr char kHook[] = R"(
  puts {name: 's' spline {kind: LINEAR stepped_channels: 'surface'
    points {position: [0, 0] width_left: 2 channels {key: 'surface' value: 1}}
    points {position: [10, 0] width_left: 2 roll: 0.5 channels {key: 'surface' value: 2}}
    points {position: [10, 10]} markers {name: 'm' distance: 15}}}
  puts {name: 'a/all' mover {spline: 's' speed: 1}}
  puts {name: 'b/stops' mover {spline: 's' speed: 1 stops {point: 2}}}
  puts {name: 'b/on' spline {kind: LINEAR points {on {spline: 's' point: 2}} points {position: [0, 10]}}}
  puts {name: 'b/both' route {legs {spline: 's'} legs {spline: 'b/on'}}})";

TEST(Reshape, AMovedSegmentKeepsEachPlacesShare) {
  Level level(kHook);
  level.Apply("move_points {moves {point: 2 position: [10, 40]}}");
  EXPECT_NEAR(level.Spec("s").spline().markers(0).distance(), 30, 1e-9);
}

TEST(Reshape, AnExtensionLengthensAWholeTripButNoLeg) {
  Level level(kHook);
  const auto reply = level.Apply("extend {position: [10, 30]}");
  ASSERT_EQ(reply.dependents_size(), 1);
  EXPECT_EQ(reply.dependents(0).route().legs(0).to_point(), 2);
  EXPECT_EQ(level.Path("b/both").way().length(), 30);
}

TEST(Reshape, ATiedEndKeepsThePlacesBeforeIt) {
  Level level(kHook + ("puts " + Line("host", 50)));
  const std::string points = R"(kind: LINEAR markers {name: 'm' distance: 15}
    points {on {spline: 'host' distance: 4}} points {position: [10, 0]})";
  const auto become = [&](const std::string& more) {
    return "become {asset {name: 's' spline {" + points + more + "}}}";
  };
  EXPECT_THAT(ErrorOf(level.Ask(become(""))).message, HasSubstr("as many points"));
  level.Apply(become("points {position: [10, 10]}"));
  EXPECT_NEAR(level.Spec("s").spline().markers(0).distance(), 11, 1e-9);
}

TEST(Reshape, KeepsWidthsRollAndChannels) {
  Level level(kHook);
  const v1::SplinePoint added = level.Apply("split {u: 0.5}").asset().spline().points(1);
  EXPECT_EQ(added.ShortDebugString(), "position: 5 position: 0 width_left: 2");
  const Spline left = level.Apply("delete_points {indices: 2}").asset().spline();
  EXPECT_EQ(left.points(2).channels().at("surface"), 2);
  EXPECT_EQ(left.points(0).roll(), 0.5);
}

TEST(Reshape, AStraightHermiteSegmentStaysStraight) {
  Level level(R"(puts {name: 's' spline {kind: HERMITE
    points {position: 0 tangent: 300} points {position: 300 tangent: 300}}})");
  const auto reply = level.Apply("split {u: 0.1}");
  EXPECT_NEAR(level.Length(), 300, 1e-6);
  EXPECT_NEAR(reply.asset().spline().points(static_cast<int>(reply.added())).position(0), 30, 1e-9);
}

TEST(Reshape, DeletingAHandleStraightensIt) {
  Level level(R"(puts {name: 's' spline {kind: QUADRATIC points {position: [0, 0]}
    points {position: [1, 5]} points {position: [4, 0]} points {position: [6, 5]}
    points {position: [8, 0]}}})");
  const Spline spline = level.Apply("delete_points {indices: 1}").asset().spline();
  ASSERT_EQ(spline.points_size(), 5);
  EXPECT_THAT(spline.points(1).position(), ElementsAre(2, 0));
}

TEST(Reshape, DeletingAnAnchorOfACircleKeepsItNearlyRound) {
  // Two arcs of 45 degrees, rounded to four digits.
  Level level(R"(puts {name: 's' spline {kind: CUBIC points {position: [100, 0]}
    points {position: [100, 26.52]} points {position: [89.46, 51.96]} points {position: [70.71, 70.71]}
    points {position: [51.96, 89.46]} points {position: [26.52, 100]} points {position: [0, 100]}}})");
  level.Apply("delete_points {indices: 3}");
  for (int i = 0; i <= 20; ++i) EXPECT_NEAR(Length(level.At(level.Length() * i / 20)), 100, 0.15);
}

TEST(Reshape, ShowsOnlyTheDependentsThatMayBeRead) {
  const Level level(kHook);
  EXPECT_EQ(Must(level.Ask("split {u: 0.5}")).dependents_size(), 2);
  const std::string readable[] = {"s", "a"};
  EXPECT_EQ(Must(level.Ask("split {u: 0.5}", {}, readable)).dependents_size(), 0);
}

TEST(Reshape, SaysWhyItRefuses) {
  const Level level(kHook);
  const std::pair<const char*, const char*> cases[] = {
      {"", "operation: is required"},
      {"split {u: 1}", "not a whole number, got 1"},
      {"split {u: nan}", "u: must be between 0 and 2"},
      {"extend {position: 1}", "position: must have 2 numbers, got 1"},
      {"extend {position: [1, inf]}", "position: must be finite"},
      {"delete_points {}", "indices: must not be empty"},
      {"delete_points {indices: 3}", "must be below 3, got 3"},
      {"delete_points {indices: [0, 1]}", "at least 2 points"},
      {"move_points {moves {point: 4294967295 position: [0, 0]}}", "moves[0].point"},
      {"move_points {moves {tangent: [0, 0]}}", "only HERMITE"},
      {"add_key {}", "is for a track, and this is a spline"},
  };
  for (const auto& [operation, message] : cases) {
    const Error error = ErrorOf(level.Ask(operation));
    EXPECT_EQ(error.code, ErrorCode::kInvalidArgument) << operation;
    EXPECT_THAT(error.message, HasSubstr(message));
  }
  EXPECT_EQ(ErrorOf(level.Ask("split {u: 0.5}", {.items_per_query = 2})).code,
            ErrorCode::kResourceExhausted);
  const Level touching(fmt::format(R"(puts {} puts {{name: 't' spline {{points {{position: [5, 0]}}
    points {{position: [5, 5]}}}}}} puts {{name: 'r' route {{legs {{spline: 's'}} legs {{spline: 't'}}}}}})",
                                   Line("s", 5)));
  const Error error = ErrorOf(touching.Ask("move_points {moves {point: 1 position: [6, 0]}}"));
  EXPECT_EQ(error.code, ErrorCode::kFailedPrecondition);
  EXPECT_THAT(error.message, HasSubstr("would break"));
}

}  // namespace
}  // namespace curvecast
