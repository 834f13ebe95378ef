// A mirror that takes its messages a slice at a time.

#include <gmock/gmock.h>

#include <algorithm>

#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

// Its value is `slope` times the time, up to `keys` - 1 milliseconds.
std::string LongRampText(int keys, int slope) {
  std::string text = "puts {name: 'door' track {";
  for (int i = 0; i < keys; ++i)
    text += fmt::format(" keys {{time_ms: {} value: {}}}", i, i * slope);
  return text + "}}";
}

std::string ManyRampsText(int count, int slope) {
  std::string text = "puts " + Ramp("door", slope);
  for (int i = 1; i < count; ++i) text += " puts " + Ramp(fmt::format("door{}", i), slope);
  return text;
}

class MirrorQueue : public testing::Test {
 protected:
  using Messages = std::vector<v1::WatchResponse>;

  Messages Cut(const Delivery& delivery) {
    Messages pieces;
    const auto keep = [&](const v1::WatchResponse& piece) -> Result<> {
      pieces.push_back(piece);
      return {};
    };
    Must(SendInPieces(delivery, world_.now_ms, keep, 20'000));
    return pieces;
  }
  Messages Everything() { return Cut(scope_.Everything(*world_.timeline.newest())); }
  Messages Publish(const std::string& text) {
    const SnapshotPtr before = world_.timeline.newest();
    Must(world_.Publish(text));
    return Cut(scope_.Difference(*before, *world_.timeline.newest()));
  }

  void Queue(const Messages& messages) {
    for (const auto& message : messages) mirror_.Queue(message);
  }
  // Returns the number of slices.
  int Finish() {
    int slices = 1;
    while (Must(mirror_.Work())) ++slices;
    return slices;
  }

  // The door is at 1 times the time, as of revision 1.
  void SetUp() override {
    Publish("puts " + Ramp("door", 1));
    Queue(Everything());
    Finish();
    updates_.clear();
  }

  static double Door(const Mirror& mirror) {
    Handle door("door");
    return Must(Must(mirror.At(500)).Value<double>(door));
  }

  TestWorld world_;
  Scope scope_{{}};
  std::vector<Update> updates_;
  Mirror mirror_{{.on_update = [this](const Update& update) { updates_.push_back(update); },
                  .now_ms = [this] { return world_.now_ms; }}};
};

TEST_F(MirrorQueue, ShowsNothingOfACommitUntilItIsWhole) {
  world_.now_ms = 100;
  Queue(Publish("lead_ms: 50 " + ManyRampsText(1000, 2)));
  mirror_.Queue(Parse<v1::WatchResponse>("revision: 2 settled_ms: 400"));
  int slices = 0;
  for (; updates_.empty(); ++slices) {
    ASSERT_EQ(Door(mirror_), 500);
    ASSERT_EQ(mirror_.cursor()->revision(), 1);
    ASSERT_FALSE(Must(mirror_.At(1)).settled());
    Must(mirror_.Work());
    world_.now_ms += 16;
  }
  EXPECT_GT(slices, 8);
  EXPECT_LT(slices, 50);
  Finish();
  EXPECT_EQ(Door(mirror_), 1000);
  EXPECT_TRUE(Must(mirror_.At(400)).settled());
  ASSERT_EQ(updates_.size(), 1);
  EXPECT_TRUE(updates_[0].late) << "it came in time, but was not whole in time";
  EXPECT_EQ(updates_[0].changes.size(), 1000);
  EXPECT_TRUE(std::ranges::is_sorted(updates_[0].changes, {}, &v1::Change::name));
}

TEST_F(MirrorQueue, TakesOneSliceForASmallEditAndManyForOneLargeAsset) {
  Queue(Publish("puts " + Ramp("door", 2)));
  EXPECT_EQ(Finish(), 1);
  Queue(Publish(LongRampText(20'000, 3)));
  EXPECT_GT(Finish(), 8);
  EXPECT_DOUBLE_EQ(Door(mirror_), 1500);

  // A straight line, whose table of lengths has several blocks.
  std::string line = "puts {name: 'line' spline {kind: LINEAR";
  for (int i = 0; i <= 10'000; ++i)
    line += fmt::format(" points {{position: [{}, {}]}}", 3 * i, 4 * i);
  Queue(Publish(line + "}}"));
  EXPECT_GT(Finish(), 4);
  Handle handle("line");
  const auto spline = Must(Must(mirror_.At(0)).FindSpline<Vec2>(handle));
  EXPECT_EQ(spline->length(), 50'000);
  for (int i = 0; i < 10'000; i += 99) EXPECT_NEAR(spline->UAt(5 * i + 2.5), i + 0.5, 1e-9);
}

TEST_F(MirrorQueue, RelaysAllThatWasQueuedAfterAnySlice) {
  Queue(Publish(ManyRampsText(200, 2)));
  Queue(Publish("deletes: 'door1' " + LongRampText(3000, 3)));
  Queue(Everything());
  const Messages last = Publish(LongRampText(3000, 4));
  Queue({last.begin(), last.end() - 1});
  for (bool more = true; more;) {
    more = Must(mirror_.Work());
    Mirror player;
    Must(mirror_.Relay([&](const v1::WatchResponse& message) { return player.Feed(message); }));
    ASSERT_EQ(player.revision(), 3);
    ASSERT_DOUBLE_EQ(Door(player), 1500);
    Handle deleted("door1");
    ASSERT_FALSE(Must(player.At(0)).Value<double>(deleted));
    Must(player.Feed(last.back()));
    ASSERT_DOUBLE_EQ(Door(player), 2000);
  }
}

TEST_F(MirrorQueue, CarriesOnFromItsCursorAfterADrop) {
  const Messages commit = Publish(LongRampText(10'000, 2));
  for (const Messages& dropped : {commit, Everything()}) {
    Queue(dropped);
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(Must(mirror_.Work()));
    mirror_.DropQueued();
    Finish();
    EXPECT_EQ(mirror_.cursor()->revision(), 1);
    EXPECT_TRUE(updates_.empty());
  }
  Queue(commit);
  Finish();
  EXPECT_DOUBLE_EQ(Door(mirror_), 1000);
}

TEST_F(MirrorQueue, FailsAtAGapAndDropsTheRest) {
  const Messages first = Publish("puts " + Ramp("door", 2));
  Queue(Publish("puts " + Ramp("door", 3)));
  Queue(first);
  EXPECT_EQ(ErrorOf(mirror_.Work()).code, ErrorCode::kDataLoss);
  EXPECT_FALSE(Must(mirror_.Work()));
  EXPECT_EQ(Door(mirror_), 500);
}

TEST_F(MirrorQueue, ListsOnlyTheSpecsThatANewSnapshotChanges) {
  const std::string ramp = LongRampText(8000, 2);
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(ramp).replace(ramp.rfind(from), from.size(), to);
  };
  const struct {
    const char* promise;
    std::string text;
    std::vector<std::string> want;
  } cases[] = {
      {"the same", ramp, {}},
      {"the last key", with("value: 15998", "value: 0"), {"door CHANGED"}},
      {"a field beside the keys", with("track {", "track {wrap: LOOP"), {"door CHANGED"}},
      {"the name", with("door", "gate"), {"door DELETED", "gate ADDED"}},
  };
  for (const auto& c : cases) {
    for (const std::string& text : {ramp, c.text}) {
      world_ = {};
      Publish(text);
      Queue(Everything());
      Finish();
    }
    std::vector<std::string> got;
    for (const v1::Change& change : updates_.back().changes) {
      got.push_back(change.name() + " " + v1::Change::Kind_Name(change.kind()));
    }
    EXPECT_TRUE(updates_.back().fresh);
    EXPECT_EQ(got, c.want) << c.promise;
  }
}

TEST_F(MirrorQueue, LeavesTheFreeingOfWhatAViewHeldToWork) {
  Queue(Publish(ManyRampsText(1000, 2)));
  Finish();
  std::optional<View> held = Must(mirror_.At(0));
  Must(mirror_.Load({}));
  EXPECT_EQ(Finish(), 1);
  held.reset();
  EXPECT_GT(Finish(), 3);
}

TEST_F(MirrorQueue, LoadsAPack) {
  v1::Pack pack;
  *pack.mutable_snapshot() = Everything()[0].commit();
  *pack.add_commits() = Publish(ManyRampsText(150, 2)).at(0).commit();
  mirror_.QueuePack(pack);
  ASSERT_TRUE(Must(mirror_.Work()));
  EXPECT_EQ(Door(mirror_), 500);
  EXPECT_EQ(ErrorOf(mirror_.SetClock({}, 0)).code, ErrorCode::kUnavailable);
  EXPECT_EQ(ErrorOf(mirror_.Relay(nullptr)).code, ErrorCode::kUnavailable);
  Finish();
  EXPECT_EQ(Door(mirror_), 1000);
  EXPECT_TRUE(Must(mirror_.At(1e9)).settled());
}

}  // namespace
}  // namespace curvecast
