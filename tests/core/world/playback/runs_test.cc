// An edit's phase and blend belong to the runs that began before it.

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/core/world/playback/lane.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

class Runs : public Motion {
 protected:
  // At 1,020, "main" has the car at 20 and "match" has it at 90.
  Runs() { PublishAt(30, "puts {name: 'match' clock {}}"); }

  // Where the car is by a clock. The server, a handle and a set must all give the same bits.
  double By(const std::string& clock, double server_ms, const std::string& more = "") {
    const std::string moment = fmt::format("clock: '{}' {}", clock, more);
    const View view = At(server_ms, moment);
    const double x = Must(view.Move<Vec2>(car_)).position[0];
    Must(set_.Sample(view));
    EXPECT_EQ(set_.positions()[0][0], x);
    const auto request = Parse<v1::SampleRequest>(
        fmt::format("moment {{server_ms: {} {}}} queries {{target {{name: 'l/car'}} now: true}}",
                    server_ms, moment));
    EXPECT_EQ(Must(Sample(world_.history(), request)).results(0).samples().value(0), x);
    return x;
  }

  double PhaseBy(const std::string& clock) {
    const auto request = Parse<v1::GetRequest>("names: 'l/car' moment {clock: '" + clock + "'}");
    return Must(Get(world_.history(), request)).assets(0).state().phase_ms();
  }

  const std::string slow_ = Car("speed: 500 wrap: LOOP");
  MoverSet<Vec2> set_{"l/car"};
};

TEST_F(Runs, EachClockKeepsItsOwnPlace) {
  PublishAt(1020, slow_);
  EXPECT_NEAR(By("main", 1030), 25, 1e-9);
  EXPECT_NEAR(By("match", 1030), 95, 1e-9);
  EXPECT_NEAR(PhaseBy("main"), 1020, 1e-9);
  EXPECT_NEAR(PhaseBy("match"), 990, 1e-9);
  PublishAt(1030, Car("speed: 100 wrap: LOOP"));
  EXPECT_NEAR(By("match", 1040), 96, 1e-9);
  EXPECT_NEAR(By("match", 1010), 80, 1e-9) << "the past stays as it was";
  EXPECT_NEAR(By("match", 1040, "revision: 3 live_clocks: true"), 0, 1e-9);
}

TEST_F(Runs, EachClockHasItsOwnBlend) {
  PublishAt(1020, "blend_ms: 4" + Lane(200));
  EXPECT_NEAR(By("main", 1020), 20, 1e-9);
  EXPECT_NEAR(By("match", 1020), 90, 1e-9);
  EXPECT_NEAR(By("main", 1022), 42 - 10, 1e-9);
  EXPECT_NEAR(By("match", 1022), 182 - 45, 1e-9);
  EXPECT_NEAR(By("match", 1024), 184, 1e-9);
}

TEST_F(Runs, ATrackBlendsUnderEveryClock) {
  PublishAt(30, "puts " + Ramp("door", 1));
  PublishAt(130, "blend_ms: 20 puts " + Ramp("door", 3));
  Handle door("door");
  EXPECT_NEAR(Must(At(130, "clock: 'match'").Value<double>(door)), 100, 1e-9);
  EXPECT_NEAR(Must(At(140, "clock: 'match'").Value<double>(door)), 330 - 100, 1e-9);
}

TEST_F(Runs, ASeekEndsThePhaseAndAPauseOrARateDoesNot) {
  PublishAt(1020, slow_);
  PublishAt(1022, "clock_operations {paused: true} clock_operations {name: 'match' rate: 2}");
  EXPECT_NEAR(By("main", 1024), 21, 1e-9);
  EXPECT_NEAR(By("match", 1024), 93, 1e-9);
  PublishAt(1030, "clock_operations {name: 'match' seek_ms: 0 rate: 1}");
  EXPECT_EQ(By("match", 1040), 5);
  EXPECT_EQ(PhaseBy("match"), 0);
  EXPECT_NEAR(By("main", 1040), 21, 1e-9);
  PublishAt(1040, "clock_operations {seek_ms: 1022}");
  EXPECT_EQ(By("main", 1040), 11) << "even a seek to where it stands";
  EXPECT_THAT(Changes(PublishAt(1040, "clock_operations {name: 'match' rate: 1}")), ElementsAre());
}

TEST_F(Runs, QueriesByTimeAreAsAuthored) {
  PublishAt(1020, slow_);
  const View view = At(1020);
  const auto at = Parse<v1::SampleRequest>("queries {target {name: 'l/car'} at: 10}");
  EXPECT_EQ(Must(view.Sample(at)).results(0).samples().value(0), 5);
  EXPECT_THAT(Must(Fired("targets {name: 'l/car'} to_ms: 200")), ElementsAre("half 100"));
  std::vector<double> baked;
  Must(view.Bake(Parse<v1::BakeRequest>("jobs {target {name: 'l/car'} count: 3 columns: TIME_MS}"),
                 [&](const v1::BakeResponse& piece) -> Result<> {
                   baked.assign(piece.samples().time_ms().begin(), piece.samples().time_ms().end());
                   return {};
                 }));
  EXPECT_THAT(baked, ElementsAre(0, 100, 200));
}

TEST_F(Runs, ARollbackGivesEachRunTheTimingThatItHad) {
  PublishAt(1020, slow_);  // Revision 3.
  PublishAt(1025, "puts {name: 'late' clock {}}");
  PublishAt(1030, Car("speed: 3000 wrap: LOOP"));
  PublishAt(1100, "rollback {revision: 3}");
  EXPECT_NEAR(By("main", 1100), 60, 1e-9);
  EXPECT_NEAR(By("match", 1100), 30, 1e-9);
  EXPECT_EQ(By("late", 1100), 37.5);
  EXPECT_THAT(Changes(PublishAt(1100, "rollback {revision: 3}")), ElementsAre());
  const double before = By("match", 1110);
  PublishAt(1110, "blend_ms: 10 rollback {revision: 1}");
  EXPECT_NEAR(By("match", 1110), before, 1e-9);
  EXPECT_EQ(By("match", 1120), 90);
}

TEST_F(Runs, ARollbackUndoesAnEditThatWasAlreadyTakenBackByHand) {
  PublishAt(1020, slow_);
  PublishAt(1040, Car());
  EXPECT_NEAR(By("match", 1050), 10, 1e-9);
  EXPECT_THAT(Changes(PublishAt(1050, "rollback {revision: 1}")), ElementsAre("STATE l/car"));
  EXPECT_EQ(By("main", 1050), 50);
  EXPECT_EQ(By("match", 1050), 20);
}

TEST_F(Runs, ARestartClearsEveryRun) {
  PublishAt(1000, "clock_operations {seek_ms: 0 paused: true}");
  PublishAt(1020, slow_);
  EXPECT_EQ(PhaseBy("main"), 0);
  EXPECT_THAT(Changes(PublishAt(1030, "restart: true" + slow_)), ElementsAre("STATE l/car"));
  EXPECT_EQ(By("match", 1040), 5);
}

TEST_F(Runs, AMoverMayKeepItsTimetableInstead) {
  PublishAt(1020, Car("speed: 500 wrap: LOOP on_edit: KEEP_TIMETABLE"));
  EXPECT_EQ(By("main", 1020), 10);
  EXPECT_EQ(By("match", 1020), 95);
}

TEST_F(Runs, ACommitAndAWatcherGetNothingForClocksThatAreNotFollowed) {
  Audience one_match({"l", "match"}, true);
  std::string clocks;
  for (int i = 0; i < 50; ++i) clocks += fmt::format("puts {{name: 'other/{}' clock {{}}}} ", i);
  PublishAt(40, clocks);
  const SnapshotPtr before = world_.timeline.newest();
  EXPECT_EQ(PublishAt(1020, slow_).puts(0).runs_size(), 0);
  const Delivery sent =
      Must(one_match.Difference(world_.history(), *before, *world_.timeline.newest()));
  ASSERT_EQ(sent.puts.at(0)->stored().runs_size(), 1);
  EXPECT_EQ(sent.puts[0]->stored().runs(0).clock(), "match");

  // The states of many runs are cut into pieces, as a long spline is.
  Mirror all;
  size_t pieces = 0;
  const Delivery whole =
      Must(Audience({}, true).Everything(world_.history(), *world_.timeline.newest()));
  Must(SendInPieces(
      whole, 1020,
      [&](const v1::WatchResponse& piece) {
        pieces += piece.continues_asset() ? 1 : 0;
        return all.Feed(piece);
      },
      200));
  EXPECT_GT(pieces, 3);
  const auto moment = Parse<v1::Moment>("server_ms: 1030 clock: 'other/9'");
  EXPECT_NEAR(Must(Must(all.At(moment)).Move<Vec2>(car_)).position[0], 85, 1e-9);
}

TEST_F(Runs, AClockThatComesIntoScopeBringsItsPhases) {
  PublishAt(1020, slow_);
  Audience level({"l"}, true);
  Mirror mirror;
  const auto feed = [&](const Result<Delivery>& delivery) {
    Must(SendInPieces(Must(delivery), world_.now_ms,
                      [&](const auto& piece) { return mirror.Feed(piece); }));
  };
  const SnapshotPtr before = world_.timeline.newest();
  feed(level.Everything(world_.history(), *before));
  PublishAt(1025, "puts {name: 'l/van' mover {spline: './lane' speed: 1 clock: 'match'}}");
  feed(level.Difference(world_.history(), *before, *world_.timeline.newest()));
  const auto moment = Parse<v1::Moment>("server_ms: 1030 clock: 'match'");
  EXPECT_NEAR(Must(Must(mirror.At(moment)).Move<Vec2>(car_)).position[0], 95, 1e-9);
}

TEST_F(Runs, AReplayThatIsSeekedOrSlowedMeetsItsLaterEditsWithoutAJump) {
  v1::Pack pack;
  pack.mutable_snapshot()->set_revision(2);
  for (const EntryPtr& entry : Scope({}).Everything(*world_.timeline.newest()).puts)
    *pack.mutable_snapshot()->add_puts() = entry->stored();
  *pack.add_commits() = PublishAt(1020, slow_);
  *pack.add_commits() = PublishAt(1100, Car("speed: 100 wrap: LOOP"));
  Mirror replay;
  Must(replay.Load(pack));
  const auto x = [&](double server_ms) {
    return Must(Must(replay.At(server_ms)).Move<Vec2>(car_)).position[0];
  };
  Must(replay.SetClock(Parse<v1::ClockOperation>("rate: 0.5"), 1000));
  EXPECT_NEAR(x(1020), 10, 1e-9);
  EXPECT_NEAR(x(1120), 31, 1e-9);
  Must(replay.SetClock(Parse<v1::ClockOperation>("seek_ms: 0 rate: 1"), 1050));
  EXPECT_EQ(x(1060), 5);
  EXPECT_NEAR(x(1110), 26, 1e-9);
}

}  // namespace
}  // namespace curvecast
