// Watches and events pass over the revisions that do not touch what they follow.

#include <gmock/gmock.h>

#include <atomic>
#include <random>

#include "curvecast/core/world/queries/events.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/server/catalog/watch.h"
#include "curvecast/server/store/location.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

class Unrelated : public testing::Test {
 protected:
  std::unique_ptr<Catalog> Open() {
    const MachineTime machine{[] { return 1e6; }, [this] { return uptime_ms_.load(); }, "boot"};
    return Must(
        Catalog::Open(Must(OpenStore(folder_.path())), {.default_lead_ms = 0, .machine = machine}));
  }

  uint64_t Publish(const std::string& text) {
    uptime_ms_ += 100;
    return Must(catalog_->Publish(Parse<v1::PublishRequest>(text))).stamp().revision();
  }

  void PlayMatches(int count) {
    for (int i = 0; i < count; ++i)
      Publish(fmt::format("puts {{name: 'match/{}' clock {{}}}}", ++matches_));
  }

  static std::string Rail(const std::string& name, int length) {
    return fmt::format(
        "puts {{name: '{}' spline {{kind: LINEAR points {{position: 0}} points {{position: {}}} "
        "markers {{name: 'end' point: 1}}}}}} ",
        name, length);
  }
  static std::string Cart(const std::string& rail) {
    return "puts {name: 'level/cart' mover {spline: '" + rail + "' speed: 100 wrap: LOOP}}";
  }

  // The messages of a watch from revision 1, until it has caught up. They are fed to `mirror`.
  std::vector<v1::WatchResponse> CatchUp(const std::string& more, Mirror& mirror) {
    std::vector<v1::WatchResponse> messages;
    const auto take = [&](const v1::WatchResponse& message) -> Result<> {
      Must(mirror.Feed(messages.emplace_back(message)));
      return message.has_settled_ms() ? InvalidArgument("enough") : Result<>();
    };
    const auto request = Parse<v1::WatchRequest>("prefixes: 'level' moment {revision: 1} " + more);
    EXPECT_EQ(ErrorOf(Watch(*catalog_, watchers_, request, "", take, [] { return false; })).message,
              "enough");
    return messages;
  }

  std::atomic<double> uptime_ms_ = 0;
  ScratchFolder folder_{"/dev/shm"};
  std::unique_ptr<Catalog> catalog_ = Open();
  Watchers watchers_;
  int matches_ = 0;
};

TEST_F(Unrelated, AWatchSendsOnlyWhatTouchesItAndGapsStillShow) {
  Publish(Rail("lib/a", 100) + Rail("lib/b", 7) + Cart("lib/a"));
  PlayMatches(100);
  EXPECT_EQ(Publish(Rail("lib/a", 200)), 102);
  PlayMatches(50);
  Publish(Rail("lib/b", 300));
  PlayMatches(50);
  EXPECT_EQ(Publish(Cart("lib/b")), 204);
  PlayMatches(100);

  Mirror mirror;
  const auto messages = CatchUp("skip_unrelated: true", mirror);
  std::vector<uint64_t> revisions;
  revisions.reserve(messages.size());
  for (const v1::WatchResponse& message : messages)
    revisions.push_back(message.commit().revision());
  ASSERT_THAT(revisions, ElementsAre(1, 102, 204, 304));
  Handle rail("lib/b");
  EXPECT_EQ(Must(Must(mirror.At(catalog_->NowMs() + 1)).FindSpline<double>(rail))->length(), 300);

  Mirror deaf;
  Must(deaf.Feed(messages[0]));
  EXPECT_EQ(ErrorOf(deaf.Feed(messages[2])).code, ErrorCode::kDataLoss);
  Mirror stock;
  EXPECT_EQ(CatchUp("", stock).size(), 304);
}

TEST_F(Unrelated, EventsCountOnlyTheRevisionsThatTouchThem) {
  Publish(Rail("level/rail", 500) + Cart("level/rail"));
  PlayMatches(99);
  Publish("clock_operations {rate: 2}");
  PlayMatches(120);
  // The clock began at 1e6, and doubles its rate at 10,100.
  const auto request =
      Parse<v1::EventsRequest>("prefix: 'level' server_time: true from_ms: 1000101 to_ms: 1016000");
  const auto fired = Must(Events(catalog_->Read(), request, {.revisions_per_window = 2}));
  std::vector<double> times_ms;
  for (const v1::Event& event : fired.events())
    times_ms.push_back(std::round(event.server_ms() - 1e6));
  EXPECT_THAT(times_ms, ElementsAre(5000, 10'000, 12'550, 15'050));
  EXPECT_EQ(fired.stamp().revision(), 159);
}

TEST_F(Unrelated, AWatchThatSkipsEndsUpWithWhatOneThatDoesNotHas) {
  std::mt19937_64 random(5);
  const auto any_rail = [&] { return fmt::format("lib/{}", random() % 3); };
  Publish(Rail("lib/0", 1) + Rail("lib/1", 1) + Rail("lib/2", 1) + Cart("lib/0"));
  for (int round = 0; round < 40; ++round) {
    PlayMatches(static_cast<int>(random() % 30));
    const uint64_t choice = random() % 4;
    if (choice < 2) Publish(Rail(any_rail(), 2 + round));
    if (choice == 2) Publish(Cart(any_rail()));
    if (choice == 3) {
      const bool there = catalog_->Read().timeline->newest()->Find("level/extra") != nullptr;
      Publish(there ? "deletes: 'level/extra'" : Rail("level/extra", 5));
    }
  }
  const auto touching = [&](const std::string& more) {
    Mirror mirror;
    std::vector<std::string> commits;
    for (v1::WatchResponse& message : CatchUp(more, mirror)) {
      v1::Commit& commit = *message.mutable_commit();
      commit.clear_follows();
      if (!commit.puts().empty() || !commit.deletes().empty())
        commits.push_back(commit.DebugString());
    }
    return commits;
  };
  const std::vector<std::string> all = touching("");
  EXPECT_GT(all.size(), 15);
  EXPECT_EQ(touching("skip_unrelated: true"), all);
}

TEST_F(Unrelated, OnlyThoseWhomARevisionConcernsAreWoken) {
  const Scope level({"level/"});
  const Scope match({"match/1"});
  Announcer::Listener for_level(catalog_->announcer(), level);
  Announcer::Listener for_match(catalog_->announcer(), match);
  Publish(Rail("lib/a", 1) + Cart("lib/a"));
  EXPECT_TRUE(Must(for_level.Await(0, 0)));
  EXPECT_FALSE(Must(for_match.Await(0, 0)));
  PlayMatches(12);
  EXPECT_FALSE(Must(for_level.Await(1, 0)));
  EXPECT_EQ(for_level.QuietUntil(1), 13);
  EXPECT_EQ(for_match.QuietUntil(0), 1);
  EXPECT_EQ(for_match.QuietUntil(2), 13);
  Publish(Rail("lib/a", 2));
  EXPECT_TRUE(Must(for_level.Await(13, 0)));
  EXPECT_FALSE(Must(for_match.Await(13, 0)));
  Publish("clock_operations {paused: true}");
  EXPECT_TRUE(Must(for_match.Await(14, 0)));
}

}  // namespace
}  // namespace curvecast
