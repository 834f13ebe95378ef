// Usage: fragments_cpp ADDRESS
// Runs the manual's C++ fragments, against the server and the game.pack of ../fragments.test.js.
// Curvecast's headers come only from the fragments, and nothing here has `using namespace`.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <stdexcept>

#include "includes_cpp.h"

namespace {

std::string server_address;

// A test whose body returns a Result, as the function around a fragment does.
#define FRAGMENT_TEST(page, name)                              \
  curvecast::Result<> page##name();                            \
  TEST(page, name) {                                           \
    const auto result = page##name();                          \
    EXPECT_TRUE(result.has_value()) << result.error().message; \
  }                                                            \
  curvecast::Result<> page##name()

template <typename T>
T Must(curvecast::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

// The pack, when its clock reads `time_ms`.
curvecast::Result<curvecast::View> PackAt(double time_ms) {
  const auto replica = Must(curvecast::Replica::OpenPack("game.pack"));
  const auto now = Must(replica->Now());
  return replica->At(now.server_ms() - Must(now.TimeMs()) + time_ms);
}

std::unique_ptr<curvecast::Replica> ConnectToAll() {
  auto replica = curvecast::Replica::Connect({.server = {.address = server_address}});
  EXPECT_TRUE(replica->WaitUntilReady(60'000));
  return replica;
}

FRAGMENT_TEST(GameServer, SamplesATick) {
  const double tick_ms = Must(ConnectToAll()->NowMs()) + 60'000;  // The clock is paused.
#include "game-server/write-the-loop.inc"
  EXPECT_EQ(Must(height), 3);
  EXPECT_NEAR(Must(car).distance, 74 * 4.2, 1e-6);
  return {};
}

FRAGMENT_TEST(GameServer, MovesManyThings) {
  const auto view = PackAt(1000);
  std::map<size_t, double> placed_x;
  const auto Place = [&](size_t row, curvecast::Vec2 at, double) { placed_x[row] = at[0]; };
#include "game-server/move-many-things-at-once.inc"
  EXPECT_EQ(placed_x.size(), 3U);
  EXPECT_NEAR(placed_x[1], 77, 1);  // The chaser, on a nearly straight stretch of the x axis.
  return {};
}

FRAGMENT_TEST(GameServer, PlaysByAMatchsClock) {
  const auto replica = ConnectToAll();
  const double tick_ms = Must(replica->NowMs());
#include "game-server/give-each-match-a-clock.inc"
  EXPECT_EQ(Must(Must(view).TimeMs()), 0);
  return {};
}

FRAGMENT_TEST(GameServer, SpreadsAReload) {
  const auto replica = ConnectToAll();
  curvecast::Mirror mirror;
  auto relayed = replica->Relay([&](curvecast::v1::WatchResponse message) {
    const auto frame = [&]() -> curvecast::Result<> {
#include "game-server/spread-a-reload-over-frames.inc"
      return {};
    };
    return frame();
  });
  while (Must(mirror.Work())) continue;
  EXPECT_EQ(mirror.revision(), replica->revision());
  return relayed;
}

FRAGMENT_TEST(GameServer, OpensAPack) {
#include "game-server/ship-without-a-server.inc"
  EXPECT_GE(Must(Must((*replica)->Now()).TimeMs()), 0);
  return {};
}

TEST(Api, SamplesASpline) {
  testing::internal::CaptureStdout();
#include "api/from-c.inc"
  std::fflush(stdout);
  EXPECT_NEAR(std::stod(testing::internal::GetCapturedStdout()), 250, 1);
}

TEST(Api, FindsTheNearestPoint) {
  const auto view = PackAt(0);
  struct {
    curvecast::Vec2 position{200, 9};
    double distance = 190;
    bool off_road = false;
  } car;
#include "api/nearest-points.inc"
  EXPECT_NEAR(car.distance, 200, 1);
  EXPECT_TRUE(car.off_road);
}

TEST(Bakes, BakesThePitLane) {
#include "bakes/from-your-own-tool.inc"
  EXPECT_EQ(points.size(), 2U * 106);  // It is 526 long.
  EXPECT_EQ(points.at(0), -100);
  EXPECT_TRUE(baked);
}

TEST(Cameras, StartsARig) {
  const auto view = PackAt(0);
  const double now_ms = 0;
  const struct {
    curvecast::Vec2 centre{400, 300};
    curvecast::Vec2 size{16, 12};
    bool grounded = true;
  } player;
#include "cameras/in-c.inc"
  ASSERT_TRUE(camera);
  EXPECT_EQ(camera->corner[0], 400 - 320 / 2);
}

TEST(Motion, StartsAnInstance) {
  const auto view = PackAt(5000);
  const auto later_view = PackAt(5250);
#include "motion/instances.inc"
  EXPECT_NEAR(Must(height), 2.5, 1e-3);
}

TEST(Sequences, PosesTheScene) {
  const auto view = PackAt(3500);
#include "sequences/playing-it.inc"
  EXPECT_EQ(Must(sequence)->nodes()[Must(sample).camera].name, "chase");
  EXPECT_NEAR(nodes.at(0).translation[2], 25, 1e-3);
}

FRAGMENT_TEST(Time, ReadsTheServersClock) {
  const double before_ms = Must(ConnectToAll()->NowMs());
#include "time/server-time.inc"
  EXPECT_NEAR(now.server_ms, before_ms, 600'000);
  return {};
}

TEST(Time, EstimatesFromProbes) {
  const double sent_ms = 100;
  const double received_ms = 120;
  const auto LocalMs = [&] { return received_ms; };
  curvecast::v1::ProbeResponse reply;
  reply.set_receive_ms(5110);
  reply.set_send_ms(5110);
#include "time/over-your-own-transport.inc"
  EXPECT_FALSE(now) << "One probe is too few.";
  for (int i = 1; i < curvecast::ClockEstimator::kProbesToSync; ++i) {
    estimator.Add({100, 5110, 5110, 120}, 120);
  }
  EXPECT_NEAR(estimator.Read(120).value_or(curvecast::ClockReading{}).server_ms, 5120, 0.1);
}

FRAGMENT_TEST(Library, Splines) {
#include "library/splines.inc"
  // The lane is its own mirror image in x = 10, and 12.5 is a little past its top.
  EXPECT_GT(car.position[0], 10);
  EXPECT_LT(heading, 0);
  EXPECT_EQ(posts.back()[0], 0);
#include "library/splines-2.inc"
  EXPECT_GT(next.distance, place.distance);
  return {};
}

FRAGMENT_TEST(Library, PathsAndMovers) {
  using namespace curvecast;  // As the page's first example says.
#include "library/paths-and-movers.inc"
  EXPECT_NEAR(Length(rail - ride->spline().At(u)), 2, 1e-9);
  EXPECT_NEAR(Length(cart), 1, 1e-9);
#include "library/paths-and-movers-2.inc"
  EXPECT_NEAR(now.distance, 6, 1e-9);
  EXPECT_EQ(fired.size(), 1U);
  EXPECT_NEAR(fired.at(0).time_ms, 2500, 1e-6);
  return collected;
}

FRAGMENT_TEST(Library, Tracks) {
  const std::vector<double> times_ms = {0, 500};
  std::vector<double> values(2);
#include "library/tracks.inc"
  EXPECT_EQ(looped, 10);
  EXPECT_EQ(clamped, 0);
  EXPECT_DOUBLE_EQ(rate, 0.02);
  EXPECT_EQ(values, (std::vector<double>{0, 10}));
#include "library/tracks-2.inc"
  EXPECT_EQ(cell, 9);
  EXPECT_TRUE(done);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) return 2;
  server_address = argv[1];
  return RUN_ALL_TESTS();
}
