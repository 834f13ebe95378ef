// Uses a catalog and a mirror from many threads at once. It needs no gRPC, so `./dev sanitize` can
// run it under ThreadSanitizer.

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <thread>
#include <vector>

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/server/catalog/status.h"
#include "curvecast/server/catalog/watch.h"
#include "curvecast/server/store/location.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/postgres_process.h"

namespace curvecast {
namespace {

constexpr int kPublishesEach = 60;

std::unique_ptr<Catalog> Open(const std::string& location) {
  spdlog::set_level(spdlog::level::warn);
  // With nothing recent in memory, readers and the watch use the store too.
  return Must(Catalog::Open(Must(OpenStore(location)), {.default_lead_ms = 0, .recent_ms = 0}));
}

// Each revision has two lines of one length, so half a revision shows.
v1::PublishRequest Twins(int length) {
  auto request = Parse<v1::PublishRequest>(
      "blend_ms: 50 puts " + Line("a", length) + " puts " + Line("b", length) +
      " puts {name: 'car' mover {spline: 'a' speed: 9 wrap: LOOP}}");
  // A large publish is compiled on a thread of its own.
  if (length % 8 == 0)
    (*request.mutable_puts(0)->mutable_labels())["pad"] = std::string(20'000, 'x');
  return request;
}

void ReadFromCatalog(const Catalog& catalog, const Watchers& watchers, uint64_t age) {
  const History history = catalog.Read();
  auto request = Parse<v1::BakeRequest>(
      "jobs {target {name: 'a'} count: 2} jobs {target {name: 'b'} count: 2}");
  request.mutable_moment()->set_revision(history.revision() - age % history.revision());
  std::vector<double> ends;
  const auto baked = Bake(
      history, request,
      [&](const v1::BakeResponse& piece) {
        ends.push_back(piece.samples().value(2));
        return Result<>();
      },
      /*threads=*/2);
  if (baked) {
    EXPECT_EQ(ends.at(0), ends.at(1));
  } else {
    EXPECT_EQ(baked.error().code, ErrorCode::kOutOfRange) << baked.error().message;
  }
  EXPECT_TRUE(SampleScene(history, Parse<v1::SampleSceneRequest>("prefix: ''")));
  EXPECT_TRUE(GetStatus(catalog, watchers));
}

// What one thread of a game keeps from tick to tick.
struct Game {
  void Tick(const Mirror& mirror, double server_ms) {
    const auto view = mirror.At(server_ms);
    if (!view || view->revision() == 0) return;
    EXPECT_EQ(Must(view->FindSpline<Vec2>(a))->length(), Must(view->FindSpline<Vec2>(b))->length());
    Must(movers.Sample(*view));
    EXPECT_EQ(movers.positions()[0], Must(view->Move<Vec2>(car)).position);
    EXPECT_TRUE(mirror.Relay([](const v1::WatchResponse&) { return Result<>(); }));
  }

  Handle a{"a"};
  Handle b{"b"};
  Handle car{"car"};
  MoverSet<Vec2> movers{""};
};

// A writer on each of the two, which may be one catalog, and every kind of reader on the second.
void Crowd(Catalog& first, Catalog& second) {
  Must(second.Publish(Twins(1)));
  Watchers watchers;
  Mirror mirror({.low_priority_reloads = true});
  std::vector<std::jthread> readers;
  const auto keep_on = [&](auto step) {
    readers.emplace_back([step](const std::stop_token& stop) mutable {
      while (!stop.stop_requested()) {
        step(stop);
        // Spinning readers would starve the threads of low priority.
        std::this_thread::sleep_for(std::chrono::microseconds(500));
      }
    });
  };
  // A compaction may end a watch that has fallen behind, and it then starts afresh.
  keep_on([&](const std::stop_token& stop) {
    const auto feed = [&](const v1::WatchResponse& message) -> Result<> {
      if (stop.stop_requested()) return Fail(ErrorCode::kOutOfRange, "enough");
      return mirror.Feed(message);
    };
    const auto ended = Watch(second, watchers, Parse<v1::WatchRequest>("bookmark_ms: 10"), "here",
                             feed, [] { return false; });
    EXPECT_EQ(ErrorOf(ended).code, ErrorCode::kOutOfRange) << ErrorOf(ended).message;
  });
  for (int i = 0; i < 2; ++i) {
    keep_on([&, age = uint64_t{0}](const auto&) mutable {
      ReadFromCatalog(second, watchers, age++ % 12);
    });
    keep_on([&, game = Game()](const auto&) mutable { game.Tick(mirror, second.NowMs()); });
  }

  const auto write = [](Catalog& catalog, int first_length) {
    for (int i = 0; i < kPublishesEach; ++i) {
      const uint64_t revision = Must(catalog.Publish(Twins(first_length + i))).stamp().revision();
      if (i % 20 != 19) continue;
      Must(catalog.Compact(
          Parse<v1::CompactRequest>(fmt::format("before_revision: {}", revision - 8))));
    }
  };
  std::jthread other([&] { write(first, 100); });
  write(second, 200);
  other.join();
  EXPECT_TRUE(Eventually([&] { return mirror.revision() == 1 + 2 * kPublishesEach; }));
}

TEST(Threads, ShareOneCatalogAndOneMirror) {
  const ScratchFolder folder;
  const auto catalog = Open(folder.path());
  Crowd(*catalog, *catalog);
}

TEST(Threads, ShareADatabaseThroughTwoCatalogs) {
  const PostgresProcess database;
  Crowd(*Open(database.url()), *Open(database.url()));
}

}  // namespace
}  // namespace curvecast
