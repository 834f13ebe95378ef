// Clocks, references, expectations and rollback, and the views that show them.

#include <gmock/gmock.h>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/queries/diff.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/view.h"
#include "curvecast/tests/core/world/timed_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Clocks = TimedWorld;

TEST_F(Clocks, OnlyASeekMakesTheReadingJump) {
  PublishAt(100, "clock_operations {paused: true}");
  PublishAt(200, "clock_operations {rate: 2}");
  PublishAt(300, "clock_operations {paused: false}");
  PublishAt(400, "clock_operations {rate: 0.5}");
  PublishAt(500, "clock_operations {seek_ms: -40}");
  const double readings[][2] = {{0, 0},     {99, 99},   {100, 100},   {250, 100}, {300, 100},
                                {350, 200}, {400, 300}, {499, 349.5}, {500, -40}, {600, 10}};
  for (const auto& [server_ms, want] : readings) {
    EXPECT_EQ(Must(At(server_ms).TimeMs()), want) << server_ms;
  }
}

TEST_F(Clocks, AnOperationThatChangesNothingIsNoChange) {
  PublishAt(10, "clock_operations {paused: true seek_ms: 5}");
  EXPECT_THAT(Changes(PublishAt(20, "clock_operations {paused: true rate: 1 seek_ms: 5}")),
              IsEmpty());
  EXPECT_THAT(Changes(PublishAt(30, "clock_operations {paused: false}")),
              ElementsAre("STATE main"));
}

TEST_F(Clocks, BadOperationsAreRefused) {
  EXPECT_THAT(ErrorOf(world_.Publish("clock_operations {rate: -1}")).message,
              HasSubstr("clock_operations[0]: rate"));
  EXPECT_THAT(ErrorOf(world_.Publish("clock_operations {seek_ms: nan}")).message,
              HasSubstr("seek_ms"));
  EXPECT_EQ(ErrorOf(world_.Publish("clock_operations {name: 'typo' paused: true}")).code,
            ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(world_.Publish("deletes: 'main'")).code, ErrorCode::kFailedPrecondition);
  EXPECT_EQ(ErrorOf(world_.Publish("puts " + Line("main", 1))).code,
            ErrorCode::kFailedPrecondition);
}

TEST_F(Clocks, FiftyMatchesShareOneLevel) {
  PublishAt(0, "puts " + Ramp("level/door", 1));
  for (int match = 1; match <= 50; ++match) {
    PublishAt(match, fmt::format("puts {{name: 'match/{}' clock {{}}}}", match));
  }
  Handle door("level/door");
  const Track<double>* shared = Must(At(0).FindTrack<double>(door));
  for (int match = 1; match <= 50; ++match) {
    const View view = At(100, fmt::format("clock: 'match/{}'", match));
    EXPECT_DOUBLE_EQ(Must(view.Value<double>(door)), 100 - match);
    EXPECT_EQ(Must(view.FindTrack<double>(door)), shared);
  }
  EXPECT_EQ(
      ErrorOf(internal::ViewState::Create(world_.history(), Parse<v1::Moment>("clock: 'none'")))
          .code,
      ErrorCode::kNotFound);
}

TEST_F(Clocks, ContentCanBePinnedWhileClocksStayLive) {
  PublishAt(0, "puts " + Ramp("door", 1));
  PublishAt(100, "clock_operations {paused: true} puts " + Ramp("door", 3));
  Handle door("door");
  EXPECT_DOUBLE_EQ(Must(At(400).Value<double>(door)), 300);
  EXPECT_DOUBLE_EQ(Must(At(400, "revision: 1").Value<double>(door)), 400);
  EXPECT_DOUBLE_EQ(Must(At(400, "revision: 1 live_clocks: true").Value<double>(door)), 100);
}

TEST_F(Clocks, NowUsesTheRevisionInEffectAndATimeUsesTheNewest) {
  PublishAt(0, "puts " + Ramp("door", 1));
  PublishAt(50, "lead_ms: 250 puts " + Ramp("door", 2));
  const auto response = Must(
      Sample(world_.history(),
             Parse<v1::SampleRequest>(
                 "queries {target {name: 'door'} now: true} queries {target {name: 'door'} at: 50} "
                 "queries {target {name: 'main'} now: true}")));
  EXPECT_EQ(response.results(0).revision(), 1);
  EXPECT_DOUBLE_EQ(response.results(0).samples().value(0), 50);
  EXPECT_EQ(response.results(1).revision(), 2);
  EXPECT_DOUBLE_EQ(response.results(1).samples().value(0), 100);
  EXPECT_EQ(response.results(2).samples().value(0), 50);
}

TEST_F(Clocks, AHandleSurvivesReloadsAndSaysWhatIsWrong) {
  Handle walk("walk");
  PublishAt(10, "puts {name: 'walk' frame_track {strip {first: 4 count: 2 frame_ms: 10}}}");
  PublishAt(20, "deletes: 'walk'");
  PublishAt(30, "puts " + Line("walk", 7));
  EXPECT_EQ(ErrorOf(At(5).Frame(walk)).code, ErrorCode::kNotFound);
  EXPECT_EQ(Must(At(15).Frame(walk)).index, 5);
  EXPECT_EQ(ErrorOf(At(25).Frame(walk)).code, ErrorCode::kNotFound);
  EXPECT_EQ(Must(At(35).FindSpline<Vec2>(walk))->length(), 7);
  EXPECT_THAT(ErrorOf(At(35).FindSpline<Vec3>(walk)).message,
              HasSubstr("is a 2D spline, not a 3D spline"));
}

TEST_F(Clocks, AReferenceNeverDangles) {
  const std::string door = " puts {name: 'ann/door' track {clock: './tick' keys {value: 0}}}";
  EXPECT_THAT(
      ErrorOf(world_.Publish(door)).message,
      HasSubstr("\"ann/door\": track.clock: needs the clock \"ann/tick\", which would not exist"));
  EXPECT_THAT(ErrorOf(world_.Publish("puts " + Line("ann/tick", 1) + door)).message,
              HasSubstr("would be a spline"));
  PublishAt(0, "puts {name: 'ann/tick' clock {}}" + door);
  EXPECT_EQ(ErrorOf(world_.Publish("deletes: 'ann/tick'")).code, ErrorCode::kFailedPrecondition);
  EXPECT_TRUE(world_.Publish("deletes: 'ann/tick' puts " + Ramp("ann/door", 1)));
}

TEST_F(Clocks, AnExpectedRevisionGuardsAgainstOverwriting) {
  const auto put = [&](int expected, int length) {
    return world_.Publish(fmt::format("expected_revisions {{key: 'a' value: {}}} puts {}", expected,
                                      Line("a", length)));
  };
  EXPECT_EQ(ErrorOf(put(1, 1)).code, ErrorCode::kAborted);
  EXPECT_FALSE(world_.Publish("expected_revisions {key: 'main' value: 0}"));
  EXPECT_TRUE(put(0, 1));
  EXPECT_EQ(ErrorOf(put(0, 2)).code, ErrorCode::kAborted);
  EXPECT_TRUE(put(1, 2));
  EXPECT_THAT(ErrorOf(put(1, 3)).message,
              HasSubstr("expected revision 1, but it was changed at revision 2"));
}

TEST_F(Clocks, ARollbackRestoresAPrefixAndLeavesClocksAlone) {
  PublishAt(0, "puts {name: 'l/c' clock {}} puts " + Line("l/kept", 1) + " puts " +
                   Line("l/edited", 1) + " puts " + Line("l/gone", 1));
  PublishAt(10,
            "clock_operations {name: 'l/c' paused: true} puts {name: 'l/d' clock {}} deletes: "
            "'l/gone' puts " +
                Line("l/edited", 2) + " puts " + Line("l/new", 1) + " puts " + Line("other", 1));
  EXPECT_THAT(Changes(PublishAt(20, "rollback {prefix: 'l' revision: 1}")),
              ElementsAre("CHANGED l/edited", "ADDED l/gone", "DELETED l/new"));
  EXPECT_THAT(Changes(PublishAt(30, "puts {name: 'l/c' clock {}}")), IsEmpty());
  EXPECT_EQ(Must(At(99).TimeMs("l/c")), 10);
  EXPECT_THAT(Changes(Must(Diff(world_.history(), Parse<v1::DiffRequest>("from_revision: 1")))),
              ElementsAre("ADDED l/d", "ADDED other"));
}

}  // namespace
}  // namespace curvecast
