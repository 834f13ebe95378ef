#include "curvecast/client/replica.h"

#include <gmock/gmock.h>

#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "curvecast/client/export_pack.h"
#include "curvecast/core/version.h"
#include "curvecast/tests/support/delaying_proxy.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/long_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

constexpr double kTickMs = 1000.0 / 128;

std::string Door(double height) {
  return fmt::format(R"(puts {{name: 'level/door' track {{clock: 'match' wrap: PING_PONG
      keys {{time_ms: 0 value: [0, 0] interp: EASED ease: ELASTIC_IN_OUT}}
      keys {{time_ms: 310 value: [1, {}] interp: CUBIC}} keys {{time_ms: 777 value: [2, 1]}}}}}})",
                     height);
}

// A game server's loop. It samples each tick when its own clock says that the tick has come, and
// never revises what it saw.
class Game {
 public:
  using Ticks = std::map<int64_t, std::pair<uint64_t, Vec2>>;

  Game(const Mirror& mirror, const Replica& time)
      : loop_([&](const std::stop_token& stop) {
          Handle door("level/door");
          for (auto tick = static_cast<int64_t>(Must(time.NowMs()) / kTickMs) + 1;
               !stop.stop_requested(); ++tick) {
            const double tick_ms = static_cast<double>(tick) * kTickMs;
            ASSERT_TRUE(Eventually([&] { return Must(time.NowMs()) >= tick_ms; }));
            const View view = Must(mirror.At(tick_ms));
            ticks_[tick] = {view.revision(), Must(view.Value<Vec2>(door))};
            reached_ms_ = tick_ms;
          }
        }) {}

  const Ticks& PlayUntil(double server_ms) {
    EXPECT_TRUE(Eventually([&] { return reached_ms_ >= server_ms; }));
    loop_ = {};
    return ticks_;
  }

 private:
  Ticks ticks_;
  std::atomic<double> reached_ms_ = 0;
  std::jthread loop_;
};

class ReplicaTest : public testing::Test {
 protected:
  ReplicaTest() { Publish("puts {name: 'match' clock {}} " + Door(3)); }

  v1::PublishResponse Publish(const std::string& text) {
    return Must(Client({.address = server_.address()}).Publish(Parse<v1::PublishRequest>(text)));
  }

  std::unique_ptr<Replica> Join(ReplicaOptions options = {}) {
    if (options.server.address == kDefaultAddress) options.server.address = server_.address();
    options.prefixes = {"level"};
    options.history_ms = 60'000;
    auto replica = Replica::Connect(std::move(options));
    Must(replica->WaitUntilReady(60'000));
    return replica;
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
};

TEST_F(ReplicaTest, HandsOnPatchesOnlyIfAskedAndExportsWholeAssets) {
  const v1::Asset road = LongSpline("level/road", 3000);
  v1::PublishRequest edit;
  *edit.add_puts() = road;
  const double from_ms = Must(client_.Publish(edit)).effect_ms();
  for (const bool relay_patches : {false, true}) {
    std::atomic<int> points_sent = 0;
    const auto count = [&](const v1::WatchResponse& message) {
      if (!message.snapshot() && !message.commit().puts().empty())
        points_sent = message.commit().puts(0).spec().spline().points_size();
    };
    const auto replica = Join({.on_message = count, .relay_patches = relay_patches});
    points_sent = 0;
    const double y = relay_patches ? 40 : 50;
    *edit.mutable_puts(0) = WithPointMoved(road, 7, y);
    const double effect_ms = Must(client_.Publish(edit)).effect_ms();
    ASSERT_TRUE(Eventually([&] { return points_sent > 0; }));
    EXPECT_EQ(points_sent, relay_patches ? 1 : 3000);
    Handle handle("level/road");
    EXPECT_EQ(Must(Must(replica->At(effect_ms)).FindSpline<Vec3>(handle))->At(7)[1], y);
  }
  const v1::Pack replay = Must(ExportPack(client_, {.from_ms = from_ms}));
  ASSERT_EQ(replay.commits_size(), 2);
  EXPECT_EQ(replay.commits(1).puts(0).spec().spline().points_size(), 3000);
}

TEST_F(ReplicaTest, EveryGameSeesTheSameBitsAtEveryTick) {
  const DelayingProxy near(server_.address(), 20);
  const DelayingProxy far(server_.address(), 70);
  Mirror relayed({.history_ms = 60'000});
  const auto relay = [&](const v1::WatchResponse& message) {
    v1::WatchResponse received;
    ASSERT_TRUE(received.ParseFromString(message.SerializeAsString()));
    Must(relayed.Feed(received));
  };
  std::vector<std::unique_ptr<Replica>> replicas;
  replicas.push_back(Join({.on_message = relay}));
  replicas.push_back(Join({.server = {.address = near.address()}}));
  replicas.push_back(Join({.server = {.address = far.address()}}));
  std::vector<std::unique_ptr<Game>> games;
  games.reserve(5);
  for (const auto& replica : replicas) games.push_back(std::make_unique<Game>(*replica, *replica));
  games.push_back(std::make_unique<Game>(relayed, *replicas[0]));

  // The leads are long so that a busy test machine is still under them.
  const double reload_ms = Publish("lead_ms: 1500 " + Door(8)).effect_ms();
  replicas.push_back(Join());
  games.push_back(std::make_unique<Game>(*replicas[3], *replicas[3]));
  ASSERT_LT(Must(replicas[3]->NowMs()), reload_ms) << "it must join while the reload is pending";
  Publish("lead_ms: 1600 clock_operations {name: 'match' paused: true}");
  const double seek_ms =
      Publish("lead_ms: 1700 clock_operations {name: 'match' seek_ms: 123 paused: false}")
          .effect_ms();

  std::vector<Game::Ticks> played;
  played.reserve(games.size());
  for (const auto& game : games) played.push_back(game->PlayUntil(seek_ms + 100));
  for (const Game::Ticks& ticks : played) {
    std::set<uint64_t> revisions;
    for (const auto& [tick, seen] : ticks) {
      auto request = Parse<v1::SampleRequest>("queries {target {name: 'level/door'} now: true}");
      request.mutable_moment()->set_server_ms(static_cast<double>(tick) * kTickMs);
      const auto truth = Must(client_.Sample(request)).results(0);
      ASSERT_EQ(seen, std::pair(truth.revision(),
                                Vec2{truth.samples().value(0), truth.samples().value(1)}))
          << tick;
      revisions.insert(seen.first);
    }
    EXPECT_THAT(revisions, testing::ElementsAre(1, 2, 3, 4));
  }
  for (const auto& replica : replicas) EXPECT_EQ(replica->late_revisions(), 0);
}

TEST_F(ReplicaTest, AnswersEveryQueryAsTheServerDoes) {
  Publish(
      "puts {name: 'level/lane' spline {points {position: [0, 0]} points {position: [3, 7]} points "
      "{position: [9, 2]}}}");
  const auto replica = Join();
  const double now_ms = Must(client_.GetStatus()).stamp().server_ms();
  const View view = Must(replica->At(now_ms));
  const auto same = [](auto local, auto remote) {
    EXPECT_EQ(local.stamp().revision(), remote.stamp().revision());
    local.clear_stamp();
    remote.clear_stamp();
    EXPECT_EQ(local.SerializeAsString(), remote.SerializeAsString());
  };
  const auto sample = Parse<v1::SampleRequest>(
      "queries {target {name: 'level/lane'} at: [1.1, 7.7] all_columns: true}");
  same(Must(view.Sample(sample)), Must(client_.Sample(sample)));
  const auto measure = Parse<v1::MeasureRequest>("target {name: 'level/lane'}");
  same(Must(view.Measure(measure)), Must(client_.Measure(measure)));
  const auto list = Parse<v1::ListRequest>("prefix: 'level' moment {revision: 1}");
  same(Must(view.List(list)), Must(client_.List(list)));
  const auto bake = Parse<v1::BakeRequest>("jobs {target {name: 'level/lane'} count: 99}");
  v1::BakeResponse pieces[2];
  Must(view.Bake(bake, [&](const auto& piece) { return pieces[0] = piece, Result<>(); }));
  Must(client_.Bake(bake, [&](const auto& piece) { return pieces[1] = piece, Result<>(); }));
  EXPECT_EQ(pieces[0].samples().count(), 99);
  same(pieces[0], pieces[1]);
}

TEST_F(ReplicaTest, PlaysOnWithoutItsServerAndCatchesUp) {
  std::atomic<int> fresh_starts = 0;
  const auto replica =
      Join({.on_update = [&](const Update& update) { fresh_starts += update.fresh; }});
  server_.Kill();
  ASSERT_TRUE(Eventually([&] { return !replica->connected(); }));
  const double lost_ms = Must(replica->NowMs());
  ASSERT_TRUE(Eventually([&] { return Must(replica->NowMs()) > lost_ms + 20; }));
  EXPECT_EQ(Must(replica->Now()).revision(), 1);
  EXPECT_FALSE(Must(replica->Now()).settled());

  server_.Restart();
  Publish(Door(4));
  ASSERT_TRUE(Eventually([&] { return Must(replica->Now()).revision() == 2; }));
  EXPECT_EQ(fresh_starts, 1);
}

TEST_F(ReplicaTest, StartsAfreshOnAnotherStore) {
  const auto replica = Join();
  server_.Kill();
  std::filesystem::remove_all(server_.store());
  server_.Restart();
  Publish("puts " + Line("level/other", 1));
  Handle other("level/other");
  ASSERT_TRUE(Eventually([&] {
    const auto view = replica->Now();
    return view && view->FindSpline<Vec2>(other);
  }));
  Handle door("level/door");
  EXPECT_EQ(ErrorOf(Must(replica->Now()).Value<Vec2>(door)).code, ErrorCode::kNotFound);
}

TEST_F(ReplicaTest, IsListedWithItsRevisionAndClockError) {
  auto replica = Join({.name = "arena 7"});
  v1::GetStatusResponse status;
  ASSERT_TRUE(Eventually([&] {
    status = Must(client_.GetStatus());
    return status.watchers(0).report().revision() == 1 &&
           status.watchers(0).report().has_clock_error_ms();
  }));
  EXPECT_EQ(status.watchers(0).name(), "arena 7");
  EXPECT_GT(status.watchers(0).report().clock_error_ms(), 0);
  EXPECT_EQ(status.evaluator_version(), kEvaluatorVersion);
  EXPECT_EQ(status.watchers(0).report().evaluator_version(), kEvaluatorVersion);
  EXPECT_EQ(Must(ExportPack(client_, {.revision = 0})).evaluator_version(), kEvaluatorVersion);
  replica.reset();
  EXPECT_TRUE(Eventually([&] { return Must(client_.GetStatus()).watchers().empty(); }));
}

TEST_F(ReplicaTest, SaysWhyItIsNotReady) {
  const auto bad =
      Replica::Connect({.server = {.address = server_.address()}, .prefixes = {"a//b"}});
  EXPECT_THAT(ErrorOf(bad->WaitUntilReady(60'000)).message, HasSubstr("prefixes[0]"));
  server_.Kill();
  const auto alone = Replica::Connect({.server = {.address = server_.address()}});
  EXPECT_TRUE(Eventually(
      [&] { return ErrorOf(alone->WaitUntilReady(0)).message.starts_with("No server at"); }));
  EXPECT_EQ(ErrorOf(alone->Now()).code, ErrorCode::kUnavailable);
}

TEST_F(ReplicaTest, TheExampleGameServerSeesAReload) {
  Must(client_.Publish(Parse<v1::PublishRequest>("puts " + Ramp("paddock/gate", 0))));
  Process game({ProgramPath("curvecast-example-game"), server_.address(), "paddock/gate"});
  EXPECT_THAT(game.AwaitOut("revision 2"), HasSubstr("= 0.000"));
  Publish("lead_ms: 100 puts {name: 'paddock/gate' track {keys {value: 42}}}");
  game.AwaitOut("= 42.000");
}

}  // namespace
}  // namespace curvecast
