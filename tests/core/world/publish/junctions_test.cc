// What an edit does to the assets that are built on it.

#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using Junctions = Yard;

TEST_F(Junctions, AJunctionAndItsRoutesMoveWithTheSpline) {
  PublishAt(0, MoverPut("y/car", "spline: './into' speed: 10"));
  EXPECT_THAT(Changes(PublishAt(0, MainLine(80))),
              ElementsAre("STATE y/car", "STATE y/into", "CHANGED y/main", "STATE y/siding"));
  EXPECT_THAT(Where("y/car", 10'500), IsAt(60, 15));
}

TEST_F(Junctions, AnEditThatLeavesAJunctionInPlaceDoesNotReachWhatIsOnIt) {
  PublishAt(0, MoverPut("y/shunter", "spline: './siding' speed: 10"));
  EXPECT_THAT(Changes(PublishAt(0, MainLine(40, -50))),
              ElementsAre("STATE y/into", "CHANGED y/main"));
}

TEST_F(Junctions, AnEditThatWouldBreakSomethingIsRefusedByName) {
  PublishAt(0,
            " puts {name: 'y/typed' route {legs {spline: './main' to_distance: 40} legs {spline: "
            "'./siding'}}}");
  EXPECT_THAT(Refusal(MainLine(50)), AllOf(HasSubstr("y/typed"), HasSubstr("legs[1]")));
  EXPECT_THAT(Refusal(Rails("y/main", {"position: [0, 0]", "position: [9, 0]"})),
              AllOf(HasSubstr("y/siding"), HasSubstr("no marker \"exit\"")));
  EXPECT_THAT(Refusal("deletes: 'y/siding'"),
              AllOf(HasSubstr("y/into"), HasSubstr("route.legs[1].spline")));
}

TEST_F(Junctions, BadSpecsAreRefusedByField) {
  const std::string end = "position: [9, 9]";
  const struct {
    std::string publish;
    const char* want;
  } cases[] = {
      {Rails("y/main", {"on {spline: './siding' point: 1}", end}), "may not form a cycle"},
      {Rails("y/main", {"on {spline: './into' distance: 1}", end}), "through \"y/main\""},
      {MoverPut("a", "follows {mover: 'b'}") + MoverPut("b", "follows {mover: 'a'}"),
       "mover.follows.mover: leads back"},
      {Rails("y/x", {"on {spline: './main'}", end}), "points[0].on: needs a marker"},
      {Rails("y/x", {"on {spline: './main' point: 3}", end}), "points[0].on.point"},
      {Rails("y/x", {"position: [1, 1] on {spline: './main' point: 0}", end}),
       "points[0].position"},
      {Rails("y/x", {"position: [1, 1, 1]", "on {spline: './main' point: 0}"}),
       "must have 3 dimensions"},
      {Rails("y/x", {end, end}, "stepped_channels: 'grip'"), "stepped_channels"},
      {Rails("y/x", {end, end + " channels {key: 'grip' value: nan}"}), "points[1].channels.grip"},
      {"puts {name: 'y/x' spline {kind: QUADRATIC points {position: [0, 0]} "
       "points {on {spline: './main' point: 0}} points {position: [5, 5]}}}",
       "does not pass through"},
      {MoverPut("y/x", "spline: './main' speed: 1 stops {marker: 'halt'}"), "stops[0].marker"},
      {MoverPut("y/x", "spline: './main' speed: 1 from_marker: 'far' to_marker: 'exit'"),
       "to_marker: is at 40"},
      {MoverPut("y/x", "spline: './main' speed: 1 from_marker: 'far' from_distance: 3"),
       "at most one"},
      {MoverPut("y/x", "route {legs {spline: './main'} legs {spline: './siding'}} speed: 1"),
       "route.legs[1]"},
      {MoverPut("y/a", "spline: './main' speed: 1") +
           MoverPut("y/x", "follows {mover: './a'} speed: 2"),
       "follows: goes only"},
  };
  for (const auto& c : cases) EXPECT_THAT(Refusal(c.publish), HasSubstr(c.want)) << c.publish;
}

TEST_F(Junctions, ASmoothSidingLeavesAlongTheLineUnlessItOptsOut) {
  for (const bool corner : {false, true}) {
    PublishAt(0, fmt::format("puts {{name: 'y/pit' spline {{points {{on {{spline: './main' "
                             "distance: 70 corner: {}}}}} "
                             "points {{position: [40, 40]}}}}}}",
                             corner));
    Handle pit("y/pit");
    const Vec2 want = corner ? Vec2{-0.6, 0.8} : Vec2{-1, 0};
    EXPECT_LT(Length(Must(At(0).FindSpline<Vec2>(pit))->Direction(0) - want), 1e-12);
  }
}

TEST_F(Junctions, PlacesByMarkerSurviveAnEdit) {
  PublishAt(0, MoverPut("y/car",
                        "spline: './main' speed: 10 to_marker: 'far' on_edit: KEEP_TIMETABLE "
                        "stops {marker: 'exit' wait_ms: 9000}"));
  PublishAt(0, Rails("y/main",
                     {"position: [0, 0]", "position: [9, 0]", "position: [40, 0]",
                      "position: [70, 0]", "position: [99, 0]"},
                     "markers {name: 'exit' point: 2} markers {name: 'far' point: 3}"));
  EXPECT_THAT(Where("y/car", 9'000), IsAt(40, 0));
  EXPECT_THAT(Where("y/car", 99'000), IsAt(70, 0));
}

TEST_F(Junctions, AMoverOnARouteKeepsItsPlace) {
  PublishAt(0, MoverPut("y/car", "spline: './into' drive {top_speed: 10 acceleration: 1e9}"));
  PublishAt(5'000, MainLine(40, -50));
  EXPECT_THAT(Where("y/car", 5'000), IsAt(40, 10)) << "a longer first leg";
  PublishAt(6'000, MoverPut("y/car", "spline: './siding' speed: 5"));
  EXPECT_THAT(Where("y/car", 6'000), IsAt(40, 20)) << "from a route to its leg";
  PublishAt(6'000, MoverPut("y/car",
                            "route {legs {spline: './siding' reverse: true} "
                            "legs {spline: './main' from_marker: 'exit'}} speed: 10"));
  EXPECT_THAT(Where("y/car", 9'000), IsAt(50, 0)) << "onto a route that runs the other way";
}

TEST_F(Junctions, ALongLineOfThemNeedsNoDeepRecursion) {
  constexpr int kCount = 30'000;
  const auto name = [](int i) { return fmt::format("line/{:05}", kCount - i); };
  std::string puts = Rails(name(0), {"position: [0, 0]", "position: [1, 0]"});
  for (int i = 1; i < kCount; ++i)
    puts += Rails(name(i), {"on {spline: '" + name(i - 1) + "' point: 1}",
                            fmt::format("position: [{}, 0]", i + 1)});
  const SnapshotPtr before = world_.timeline.newest();
  const v1::Commit commit = PublishAt(0, puts);
  EXPECT_TRUE(before->After(commit)->Find(name(kCount - 1))->Compiled())
      << "as a store is read back";
  EXPECT_FALSE(Scope({"y"}).Touches(*before, *world_.timeline.newest()));

  Mirror mirror(MirrorOptions{});
  Must(SendInPieces(Scope({name(kCount - 1)}).Everything(*world_.timeline.newest()), 0,
                    [&](const v1::WatchResponse& piece) { return mirror.Feed(piece); }));
  Handle last(name(kCount - 1));
  EXPECT_EQ(Must(Must(mirror.At(0)).FindSpline<Vec2>(last))->At(0), (Vec2{kCount - 1, 0}));
  EXPECT_EQ(PublishAt(0, Rails(name(0), {"position: [0, 0]", "position: [1, 1]"})).changes_size(),
            2);
}

}  // namespace
}  // namespace curvecast
