// What a watch sends, and what a mirror makes of it, with no network.

#include "curvecast/core/world/sync/mirror.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/pack.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MirrorTest : public testing::Test {
 protected:
  std::vector<v1::WatchResponse> Cut(const Delivery& delivery, size_t piece_bytes = 1 << 20) {
    std::vector<v1::WatchResponse> pieces;
    const auto keep = [&](const v1::WatchResponse& piece) -> Result<> {
      pieces.push_back(piece);
      return {};
    };
    Must(SendInPieces(delivery, world_.now_ms, keep, piece_bytes));
    return pieces;
  }

  void Feed(const std::vector<v1::WatchResponse>& messages) {
    for (const auto& message : messages) Must(mirror_.Feed(message));
  }

  void Join() { Feed(Cut(scope_.Everything(*world_.timeline.newest()))); }

  // Publishes, and returns what the watcher would be sent.
  Delivery Publish(const std::string& text) {
    const SnapshotPtr before = world_.timeline.newest();
    Must(world_.Publish(text));
    return scope_.Difference(*before, *world_.timeline.newest());
  }

  std::set<std::string> Mirrored() {
    std::set<std::string> names;
    const auto listed = Must(Must(mirror_.At(1e9)).List({}));
    for (const auto& asset : listed.assets()) names.insert(asset.name());
    return names;
  }

  double Door(const Mirror& mirror, double server_ms) {
    return Must(Must(mirror.At(server_ms)).Value<double>(door_));
  }

  TestWorld world_;
  Scope scope_{{"l"}};
  Handle door_{"l/door"};
  std::vector<Update> updates_;
  Mirror mirror_{{.history_ms = 1000,
                  .on_update = [this](const Update& update) { updates_.push_back(update); },
                  .now_ms = [this] { return world_.now_ms; }}};
};

TEST_F(MirrorTest, SwitchesAtTheInstantOfEffectAndCountsWhatComesLate) {
  EXPECT_EQ(ErrorOf(mirror_.At(0)).code, ErrorCode::kUnavailable);
  Publish("puts " + Ramp("l/door", 1));
  Join();
  world_.now_ms = 100;
  Feed(Cut(Publish("lead_ms: 250 author: 'ann' puts " + Ramp("l/door", 2))));
  EXPECT_DOUBLE_EQ(Door(mirror_, 349), 349);
  EXPECT_DOUBLE_EQ(Door(mirror_, 350), 700);
  EXPECT_TRUE(Must(mirror_.At(100)).settled());
  EXPECT_FALSE(Must(mirror_.At(101)).settled());
  EXPECT_EQ(mirror_.late_revisions(), 0);

  const auto delayed = Cut(Publish("lead_ms: 300 puts " + Ramp("l/door", 3)));
  world_.now_ms = 450;
  Feed(delayed);
  Feed(Cut(Publish("author: 'bo' puts " + Ramp("elsewhere", 3))));
  EXPECT_EQ(mirror_.late_revisions(), 1);
  EXPECT_EQ(mirror_.revision(), 4);
  ASSERT_EQ(updates_.size(), 3);
  EXPECT_TRUE(updates_[0].fresh);
  EXPECT_EQ(updates_[1].author, "ann");
  EXPECT_EQ(updates_[1].changes.at(0).kind(), v1::Change::CHANGED);
  EXPECT_TRUE(updates_[2].late);
}

TEST_F(MirrorTest, KeepsOnlyItsHistory) {
  Publish("puts " + Ramp("l/door", 1));
  Join();
  const View held = Must(mirror_.At(10));
  for (int slope = 2; slope <= 4; ++slope) {
    world_.now_ms += 600;
    Feed(Cut(Publish("puts " + Ramp("l/door", slope))));
  }
  EXPECT_DOUBLE_EQ(Door(mirror_, 800), 1600);
  EXPECT_EQ(ErrorOf(mirror_.At(799)).code, ErrorCode::kOutOfRange);
  EXPECT_DOUBLE_EQ(Must(held.Value<double>(door_)), 10) << "a view never changes";
}

TEST_F(MirrorTest, HoldsExactlyItsPrefixAndWhatThatRefersTo) {
  Publish("puts {name: 'c/0' clock {}} puts {name: 'c/1' clock {}} puts {name: 'c/2' clock {}}");
  Join();
  std::map<std::string, std::string> clock_of;
  std::mt19937 random(5);
  for (int step = 0; step < 300; ++step) {
    const std::string name = fmt::format("{}/{}", random() % 3 == 0 ? "l2" : "l", random() % 3);
    const std::string clock = fmt::format("c/{}", random() % 3);
    std::string text =
        fmt::format("clock_operations {{name: 'c/{}' seek_ms: {}}}", random() % 3, step);
    if (clock_of.contains(name) && random() % 2 == 0) {
      text += " deletes: '" + name + "'";
      clock_of.erase(name);
    } else {
      text += fmt::format(" puts {{name: '{}' track {{clock: '{}' keys {{value: {}}}}}}}", name,
                          clock, step);
      clock_of[name] = clock;
    }
    Feed(Cut(Publish(text)));

    std::set<std::string> want = {"main"};
    for (const auto& [track, its_clock] : clock_of) {
      if (track.starts_with("l/")) want.insert({track, its_clock});
    }
    ASSERT_EQ(Mirrored(), want) << text;
    for (const std::string& held : want) {
      const auto got =
          Must(Must(mirror_.At(0)).Get(Parse<v1::GetRequest>("names: '" + held + "'")));
      ASSERT_EQ(got.assets(0).DebugString(),
                world_.timeline.newest()->Find(held)->stored().DebugString());
    }
  }
}

TEST_F(MirrorTest, ShowsNothingOfACommitUntilItsLastPiece) {
  Publish("puts " + Line("l/old", 1));
  Join();
  std::string text =
      "deletes: 'l/old' puts " + Line("l/a", 1) + " puts {name: 'l/long' spline {kind: LINEAR";
  for (int x = 0; x <= 200; ++x) text += fmt::format(" points {{position: {}}}", x);
  const auto pieces = Cut(Publish(text + "}} puts " + Line("l/z", 1)), 300);
  ASSERT_GT(pieces.size(), 5);
  Feed({pieces[0], pieces[1]});  // Then the connection breaks, and the commit comes again.
  for (const auto& piece : pieces) {
    EXPECT_LT(piece.ByteSizeLong(), 600);
    EXPECT_THAT(Mirrored(), ElementsAre("l/old", "main"));
    Feed({piece});
  }
  EXPECT_THAT(Mirrored(), ElementsAre("l/a", "l/long", "l/z", "main"));
  Handle line("l/long");
  EXPECT_EQ(Must(Must(mirror_.At(0)).FindSpline<double>(line))->length(), 200);
  EXPECT_EQ(ErrorOf(mirror_.Feed(pieces[2])).code, ErrorCode::kDataLoss);
}

TEST_F(MirrorTest, RefusesAGapAndIgnoresARepeat) {
  Join();
  const auto first = Cut(Publish("puts " + Ramp("l/door", 1)));
  const auto second = Cut(Publish("puts " + Ramp("l/door", 2)));
  EXPECT_EQ(ErrorOf(mirror_.Feed(second[0])).code, ErrorCode::kDataLoss);
  EXPECT_EQ(ErrorOf(mirror_.Feed(Parse<v1::WatchResponse>("revision: 2 settled_ms: 9"))).code,
            ErrorCode::kDataLoss);
  Feed({first[0], second[0], first[0]});
  EXPECT_DOUBLE_EQ(Door(mirror_, 10), 20);
}

TEST_F(MirrorTest, KeepsTheOldStateUntilANewSnapshotHasCaughtUp) {
  Publish("puts " + Ramp("l/door", 1));
  Join();
  world_ = {};
  auto snapshot = Cut(scope_.Everything(*world_.timeline.newest()));
  snapshot.back().clear_settled_ms();
  Feed(snapshot);
  EXPECT_DOUBLE_EQ(Door(mirror_, 10), 10);
  Feed(Cut(Publish("puts " + Ramp("l/door", 5))));
  EXPECT_DOUBLE_EQ(Door(mirror_, 10), 50);
  EXPECT_TRUE(updates_.back().fresh);
}

TEST_F(MirrorTest, ReportsAnAssetFromANewerVersionAndEvaluatesTheRest) {
  Join();
  auto pieces = Cut(Publish("puts " + Ramp("l/door", 1) + " puts " + Ramp("l/new", 1)));
  ASSERT_TRUE(
      pieces[0].mutable_commit()->mutable_puts(1)->mutable_spec()->mutable_track()->MergeFromString(
          "\x98\x06\x01"));
  Feed(pieces);
  ASSERT_EQ(updates_.back().problems.size(), 1);
  EXPECT_THAT(updates_.back().problems[0].message,
              HasSubstr("\"l/new\": track.#99: unknown field"));
  Handle newer("l/new");
  EXPECT_EQ(ErrorOf(Must(mirror_.At(1)).Value<double>(newer)).code, ErrorCode::kFailedPrecondition);
  EXPECT_DOUBLE_EQ(Door(mirror_, 1), 1);
}

TEST_F(MirrorTest, BringsALateJoinerUpToDate) {
  Publish("puts " + Ramp("l/door", 1));
  Join();
  Feed(Cut(Publish("lead_ms: 200 puts " + Ramp("l/door", 2))));
  Mirror joiner;
  Must(mirror_.Relay([&](const v1::WatchResponse& message) { return joiner.Feed(message); }));
  EXPECT_DOUBLE_EQ(Door(joiner, 100), 100);
  EXPECT_DOUBLE_EQ(Door(joiner, 200), 400);
}

TEST_F(MirrorTest, ALateJoinerMayComeInTheMiddleOfACommit) {
  Join();
  const auto pieces = Cut(Publish("puts " + Ramp("l/a", 1) + " puts " + Ramp("l/door", 2)), 10);
  Feed({pieces[0]});
  Mirror joiner;
  Must(mirror_.Relay([&](const v1::WatchResponse& message) { return joiner.Feed(message); }));
  for (size_t i = 1; i < pieces.size(); ++i) Must(joiner.Feed(pieces[i]));
  EXPECT_DOUBLE_EQ(Door(joiner, 100), 200);
}

TEST_F(MirrorTest, APinOutlivesTheHistory) {
  Publish("puts " + Ramp("l/door", 1));
  Join();
  const View start = Must(mirror_.At(0));
  Feed(Cut(Publish("clock_operations {paused: true seek_ms: 7} puts " + Ramp("l/door", 2))));
  world_.now_ms = 9000;
  Feed(Cut(Publish("puts " + Ramp("l/door", 3))));
  const View view = Must(mirror_.At(9000)).PinnedTo(start);
  EXPECT_DOUBLE_EQ(Must(view.Value<double>(door_)), 7);
  const auto request = Parse<v1::SampleRequest>("queries {target {name: 'l/door'} now: true}");
  EXPECT_DOUBLE_EQ(Must(view.Sample(request)).results(0).samples().value(0), 7);
}

TEST_F(MirrorTest, SaysOnceWhenItsServerChangesToAnotherEvaluator) {
  Publish("puts " + Ramp("l/door", 1));
  Join();
  EXPECT_TRUE(mirror_.CheckEvaluator());
  auto bookmark = Parse<v1::WatchResponse>("settled_ms: 1");
  bookmark.set_evaluator_version(kEvaluatorVersion + 1);
  Feed({bookmark, bookmark});
  EXPECT_EQ(ErrorOf(mirror_.CheckEvaluator()).code, ErrorCode::kFailedPrecondition);
  ASSERT_EQ(updates_.size(), 2);
  EXPECT_TRUE(updates_[0].problems.empty());
  ASSERT_EQ(updates_[1].problems.size(), 1);
  EXPECT_THAT(updates_[1].problems[0].message, HasSubstr("evaluator version"));
  EXPECT_DOUBLE_EQ(Door(mirror_, 5), 5);

  Mirror relayed;
  Must(mirror_.Relay([&](const v1::WatchResponse& message) { return relayed.Feed(message); }));
  EXPECT_FALSE(relayed.CheckEvaluator());

  Feed(Cut(Publish("puts " + Ramp("l/door", 2)), 1));
  EXPECT_TRUE(mirror_.CheckEvaluator());
}

TEST_F(MirrorTest, SaysWhenAPackIsFromAnotherEvaluator) {
  for (const uint32_t version : {kEvaluatorVersion + 1, kEvaluatorVersion, 0U}) {
    v1::Pack pack;
    pack.set_evaluator_version(version);
    Must(mirror_.Load(pack));
    const bool differs = version > kEvaluatorVersion;
    EXPECT_EQ(!mirror_.CheckEvaluator(), differs) << version;
    EXPECT_EQ(updates_.back().problems.size(), differs ? 1 : 0) << version;
  }
}

TEST_F(MirrorTest, PlaysAPackAndLetsTheCallerSetItsClocks) {
  Publish("puts " + Ramp("l/door", 1));
  v1::Pack pack;
  *pack.mutable_snapshot() = Cut(scope_.Everything(*world_.timeline.newest()))[0].commit();
  *pack.add_commits() = Cut(Publish("lead_ms: 500 puts " + Ramp("l/door", 2)))[0].commit();
  Join();
  const auto pause = Parse<v1::ClockOperation>("paused: true");
  EXPECT_EQ(ErrorOf(mirror_.SetClock(pause, 0)).code, ErrorCode::kFailedPrecondition);

  Must(mirror_.Load(Must(DecodePack(EncodePack(pack)))));
  EXPECT_DOUBLE_EQ(Door(mirror_, 600), 1200);
  EXPECT_TRUE(Must(mirror_.At(1e9)).settled());
  Must(mirror_.SetClock(pause, 100));
  EXPECT_DOUBLE_EQ(Door(mirror_, 50), 50);
  EXPECT_DOUBLE_EQ(Door(mirror_, 400), 100);
  EXPECT_DOUBLE_EQ(Door(mirror_, 600), 200);
  Must(mirror_.SetClock(Parse<v1::ClockOperation>("name: 'match' rate: 2"), 700));
  EXPECT_EQ(Must(Must(mirror_.At(710)).TimeMs("match")), 20);
}

TEST(Pack, RefusesAnythingButAWholePackOfItsVersion) {
  std::string bytes = EncodePack(Parse<v1::Pack>("from_ms: 5 snapshot {revision: 3}"));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(DecodePack(bytes.substr(0, size))) << size;
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_EQ(ErrorOf(DecodePack(bytes)).code, ErrorCode::kDataLoss);
  EXPECT_THAT(ErrorOf(DecodePack("curvecast pack 2\n")).message, HasSubstr("format version \"2\""));
}

}  // namespace
}  // namespace curvecast
