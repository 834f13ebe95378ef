// Overlays, from their publish to what views and mirrors show.

#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/diff.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/core/world/playback/lane.h"
#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Makes a put of Lane, Car or the like one of the overlay "ann".
std::string ForAnn(std::string put) {
  return put.replace(put.find("name: '"), 7, "overlay: 'ann' name: 'ann/");
}

// The shared lane is 100 long, and the car laps it at one unit a millisecond.
class Overlay : public Motion {
 protected:
  double AnnsCarAt(double server_ms) {
    return Must(At(server_ms, "overlay: 'ann'").Move<Vec2>(car_)).position[0];
  }

  // Each as in "name overlay: problem".
  std::vector<std::string> Listed(const std::string& request) {
    std::vector<std::string> rows;
    const auto listed = Must(List(world_.history(), Parse<v1::ListRequest>(request)));
    for (const v1::AssetSummary& asset : listed.assets()) {
      rows.push_back(asset.name() + (asset.overlay().empty() ? "" : " " + asset.overlay()) +
                     (asset.problem().empty() ? "" : ": " + asset.problem()));
    }
    return rows;
  }
};

TEST_F(Overlay, HidesASharedAssetOnlyFromThoseWhoAsk) {
  EXPECT_THAT(Changes(PublishAt(0, ForAnn(Lane(40)))), ElementsAre("ADDED ann/l/lane"));
  EXPECT_NEAR(AnnsCarAt(50), 10, 1e-9);
  EXPECT_NEAR(CarAt(50).position[0], 50, 1e-9);
  EXPECT_NEAR(Must(At(50, "overlay: 'bob'").Move<Vec2>(car_)).position[0], 50, 1e-9);
  EXPECT_THAT(Listed(""), ElementsAre("l/car", "l/lane", "main"));
  EXPECT_THAT(Listed("moment {overlay: 'ann/'}"), ElementsAre("l/car", "l/lane ann", "main"));
  EXPECT_THAT(Listed("overlays: true"), ElementsAre("ann/l/lane ann"));
  EXPECT_THAT(
      ErrorOf(List(world_.history(), Parse<v1::ListRequest>("moment {overlay: 'a//b'}"))).message,
      HasSubstr("moment.overlay"));
}

TEST_F(Overlay, MayAddAMoverThatNobodyElseSees) {
  PublishAt(0, ForAnn("puts {name: 'l/van' mover {spline: './lane' speed: 500}}"));
  const auto everything = Parse<v1::SampleSceneRequest>("prefix: ''");
  const auto shared = Must(At(20).SampleScene(everything));
  EXPECT_THAT(shared.groups(0).names(), ElementsAre("l/car"));
  EXPECT_THAT(shared.problems(), IsEmpty());
  const auto anns = Must(At(20, "overlay: 'ann'").SampleScene(everything));
  EXPECT_THAT(anns.groups(0).names(), ElementsAre("l/car", "l/van"));
  EXPECT_NEAR(anns.groups(0).samples().value(2), 10, 1e-9);
  Handle stored("ann/l/van");
  EXPECT_THAT(ErrorOf(At(20).Move<Vec2>(stored)).message,
              HasSubstr(R"(ask for "l/van" with the overlay "ann")"));
}

TEST_F(Overlay, PlaysWhatItTouchesAsAuthored) {
  PublishAt(0, "puts " + Line("l/road", 100) +
                   " puts {name: 'l/bus' mover {spline: './road' speed: 1000}}");
  PublishAt(0, ForAnn(Lane(400)));
  PublishAt(30, Car("speed: 2000 wrap: LOOP") +
                    " puts {name: 'l/bus' mover {spline: './road' speed: 2000}}");
  EXPECT_NEAR(CarAt(40).position[0], 50, 1e-6);
  EXPECT_NEAR(AnnsCarAt(40), 80, 1e-6);
  Handle bus("l/bus");
  EXPECT_NEAR(Must(At(40, "overlay: 'ann'").Move<Vec2>(bus)).position[0], 50, 1e-6);
}

TEST_F(Overlay, CompilesOnceWhileNothingUnderItChanges) {
  PublishAt(0, ForAnn(Lane(40)));
  const SnapshotPtr first = Snapshot::WithOverlay(world_.timeline.newest(), "ann");
  EXPECT_EQ(Snapshot::WithOverlay(world_.timeline.newest(), "ann"), first);
  PublishAt(1, "puts " + Ramp("other", 1));
  EXPECT_EQ(Snapshot::WithOverlay(world_.timeline.newest(), "ann")->Find("l/car"),
            first->Find("l/car"));
}

TEST_F(Overlay, EventsFollowItsEditsWithinAWindow) {
  PublishAt(100, ForAnn(Lane(40)));
  PublishAt(160, "deletes: 'ann/l/lane'");
  const std::string window = "prefix: 'l' server_time: true to_ms: 260";
  EXPECT_THAT(Must(Fired(window + " moment {overlay: 'ann'}")),
              ElementsAre("half 50", "half 140", "half 250"));
  EXPECT_THAT(Must(Fired(window)), ElementsAre("half 50", "half 150", "half 250"));
}

TEST_F(Overlay, HoldsUpNoSharedEditAndReportsWhatThatBreaks) {
  PublishAt(0, "puts " + Line("l/spare", 20) +
                   ForAnn("puts {name: 'l/car' mover {spline: './spare' speed: 1000}}"));
  PublishAt(1, "deletes: 'l/spare'");
  const Error error = ErrorOf(At(5, "overlay: 'ann'").Move<Vec2>(car_));
  EXPECT_EQ(error.code, ErrorCode::kFailedPrecondition);
  EXPECT_THAT(error.message, HasSubstr(R"("l/spare", which would not exist)"));
  EXPECT_THAT(Listed("prefix: 'l' moment {overlay: 'ann'}"),
              ElementsAre("l/car ann: " + error.message, "l/lane"));
  PublishAt(2, ForAnn("puts " + Ramp("l/door", 1)));  // What was broken before is no obstacle.
  PublishAt(3, "puts " + Line("l/spare", 20));
  EXPECT_NEAR(AnnsCarAt(5), 5, 1e-9);
}

TEST_F(Overlay, ReportsACycleThatASharedEditCloses) {
  const auto on = [](const char* name, const char* other) {
    return fmt::format(
        "puts {{name: '{}' spline {{points {{on {{spline: '{}' point: 1}}}} points {{position: [7, "
        "7]}}}}}}",
        name, other);
  };
  PublishAt(0, "puts " + Line("a", 10) + " puts " + Line("b", 10));
  PublishAt(0, ForAnn(on("a", "b")));
  PublishAt(0, on("b", "a"));
  EXPECT_THAT(Listed("prefix: 'a' moment {overlay: 'ann'}"), ElementsAre(HasSubstr("cycle")));
}

TEST_F(Overlay, IsCheckedAsItWouldBeSeen) {
  PublishAt(0,
            Car("speed: 1 stops {marker: 'half' wait_ms: 1}") + " puts {name: 'match' clock {}}");
  PublishAt(0, ForAnn("puts " + Line("l/new", 5)) +
                   ForAnn(" puts {name: 'l/van' mover {spline: './new' speed: 1}}"));
  const std::pair<std::string, std::string> cases[] = {
      {ForAnn(Car("speed: -1")), R"(asset "ann/l/car": speed)"},
      {ForAnn("puts {name: 'l/bus' mover {spline: './none' speed: 1}}"),
       R"("l/none", which would not)"},
      {ForAnn("puts " + Line("l/lane", 5)), R"(asset "ann/l/lane": would break asset "l/car")"},
      {ForAnn("puts " + Ramp("l/lane", 1)), "would be a track"},
      {"deletes: 'ann/l/new'", R"(asset "ann/l/new": would break asset "l/van")"},
      {ForAnn("puts {name: 'l/timer' clock {}}"), "cannot hold or hide a clock"},
      {ForAnn("puts " + Ramp("match", 1)), "cannot hold or hide a clock"},
      {"puts {name: 'anna/x' overlay: 'ann' track {keys {value: 1}}}", "must be a folder that"},
      {"puts {name: 'l/lane' overlay: 'l' track {keys {value: 1}}}", "is a shared asset"},
      {"puts " + Line("ann/l/new", 5), R"(is in the overlay "ann")"},
      {"puts {name: 'l/bus' mover {spline: 'ann/l/new' speed: 1}}", "belongs to an overlay"},
  };
  for (const auto& [publish, says] : cases)
    EXPECT_THAT(ErrorOf(world_.Publish(publish)).message, HasSubstr(says)) << publish;
}

TEST_F(Overlay, OnlyARollbackOrADiffOfItsOwnFolderReachesIt) {
  PublishAt(0, ForAnn(Lane(40)) + " puts " + Ramp("l/door", 1));
  const auto differences = [&](const std::string& prefix) {
    return Changes(
        Must(Diff(world_.history(), Parse<v1::DiffRequest>("from_revision: 1 " + prefix))));
  };
  EXPECT_THAT(differences(""), ElementsAre("ADDED l/door"));
  EXPECT_THAT(differences("prefix: 'ann'"), ElementsAre("ADDED ann/l/lane"));
  EXPECT_THAT(Changes(PublishAt(0, "rollback {revision: 1}")), ElementsAre("DELETED l/door"));
  EXPECT_THAT(Changes(PublishAt(0, "rollback {prefix: 'ann' revision: 1}")),
              ElementsAre("DELETED ann/l/lane"));
  PublishAt(0, "rollback {prefix: 'ann' revision: 2}");
  EXPECT_NEAR(AnnsCarAt(50), 10, 1e-9);
}

TEST_F(Overlay, AMirrorsUpdatesAreAboutWhatItShows) {
  struct Watcher {
    explicit Watcher(const std::string& overlay)
        : audience({}, true, overlay),
          mirror({.on_update = [this](const Update& update) { updates.push_back(update); },
                  .overlay = overlay}) {}
    Audience audience;
    std::vector<Update> updates;
    Mirror mirror;
  } ann("ann"), bob("");
  const auto send = [&](Watcher& to, const Result<Delivery>& delivery) {
    Must(SendInPieces(Must(delivery), 0, [&](const auto& piece) { return to.mirror.Feed(piece); }));
  };
  const auto publish = [&](const std::string& text) {
    const SnapshotPtr before = world_.timeline.newest();
    PublishAt(0, text);
    ann.updates.clear();
    bob.updates.clear();
    for (Watcher* to : {&ann, &bob})
      send(*to, to->audience.Difference(world_.history(), *before, *world_.timeline.newest()));
    std::vector<std::string> told;
    for (const Update& update : ann.updates) {
      for (const v1::Change& change : update.changes)
        told.push_back(v1::Change::Kind_Name(change.kind()) + " " + change.name());
      told.insert(told.end(), update.problems.size(), "problem");
    }
    return told;
  };
  for (Watcher* to : {&ann, &bob})
    send(*to, to->audience.Everything(world_.history(), *world_.timeline.newest()));

  EXPECT_THAT(publish(ForAnn(Lane(40))), ElementsAre("STATE l/car", "CHANGED l/lane"));
  EXPECT_THAT(bob.updates, IsEmpty());
  EXPECT_NEAR(Must(Must(ann.mirror.At(50)).Move<Vec2>(car_)).position[0], 10, 1e-9);
  const View shared = Must(ann.mirror.At(Parse<v1::Moment>("server_ms: 50 overlay: '/'")));
  EXPECT_NEAR(Must(shared.Move<Vec2>(car_)).position[0], 50, 1e-9);
  const auto length = Parse<v1::MeasureRequest>("target {name: 'l/lane'}");
  EXPECT_EQ(Must(Must(ann.mirror.At(50)).Measure(length)).length(), 40);
  EXPECT_EQ(Must(Must(ann.mirror.At(50)).PinnedTo(shared).Measure(length)).length(), 100);

  EXPECT_THAT(publish(Lane(200)), IsEmpty());
  EXPECT_THAT(publish("clock_operations {rate: 2}"), ElementsAre("STATE main"));
  publish(
      Rails("l/lane", {"position: [0, 0]", "position: [9, 0]"}, "markers {name: 'new' point: 1}"));
  EXPECT_THAT(publish(Car("speed: 1 to_marker: 'new'")), ElementsAre("CHANGED l/car", "problem"));
  EXPECT_THAT(bob.updates.at(0).problems, IsEmpty());
  EXPECT_THAT(publish("puts " + Ramp("other", 1)), ElementsAre("ADDED other"));
  EXPECT_THAT(publish("deletes: 'ann/l/lane'"), ElementsAre("STATE l/car", "CHANGED l/lane"));
  EXPECT_THAT(bob.updates, IsEmpty());
}

}  // namespace
}  // namespace curvecast
