#include "curvecast/client/synced_clock.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <limits>
#include <thread>

#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

constexpr double kPatienceMs = 60'000;

template <typename Condition>
bool Eventually(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

// A time that the server reads between two readings lies between them, give or take their bounds.
void ExpectAgreement(const SyncedClock& clock, const ServerProcess& server) {
  const Client client({.address = server.address()});
  for (int i = 0; i < 20; ++i) {
    const ClockReading before = clock.Read().value();
    const auto probed = client.Probe({});
    const ClockReading after = clock.Read().value();
    ASSERT_TRUE(probed) << probed.error().message;
    EXPECT_GE(probed->receive_ms(), before.server_ms - before.error_ms);
    EXPECT_LE(probed->send_ms(), after.server_ms + after.error_ms);
  }
}

TEST(SyncedClock, AgreesWithTheServerAndNeverGoesBackAcrossThreads) {
  const ServerProcess server;
  const SyncedClock clock({.address = server.address()});
  ASSERT_TRUE(clock.WaitUntilReady(std::numeric_limits<double>::infinity()));

  std::atomic<double> latest_ms = 0;
  std::atomic<int> steps_back = 0;
  const auto read = [&] {
    for (int i = 0; i < 50'000; ++i) {
      const double earlier_ms = latest_ms;
      const double now_ms = clock.Read().value().server_ms;
      if (now_ms < earlier_ms) ++steps_back;
      latest_ms = now_ms;
    }
  };
  std::jthread other(read);
  read();
  other.join();
  EXPECT_EQ(steps_back, 0);
  ExpectAgreement(clock, server);
}

TEST(SyncedClock, WaitsForAServerThatStartsLate) {
  ServerProcess server;
  server.Kill();
  const SyncedClock clock({.address = server.address()});
  EXPECT_FALSE(clock.WaitUntilReady(20));
  EXPECT_FALSE(clock.WaitUntilReady(-1));
  EXPECT_FALSE(clock.Read());
  server.Restart();
  ASSERT_TRUE(clock.WaitUntilReady(kPatienceMs));
  ExpectAgreement(clock, server);
}

TEST(SyncedClock, KeepsRunningWithAGrowingBoundWhileTheServerIsGone) {
  ServerProcess server;
  std::atomic<int> probes = 0;
  const SyncedClock clock({.address = server.address()}, [&](v1::ProbeRequest&) { ++probes; });
  ASSERT_TRUE(Eventually([&] { return probes > 16; }));
  server.Kill();
  const ClockReading at_kill = clock.Read().value();
  ASSERT_TRUE(Eventually([&] { return clock.Read().value().error_ms > at_kill.error_ms + 0.1; }));
  EXPECT_GT(clock.Read().value().server_ms, at_kill.server_ms + 100);

  server.Restart();
  // Only a probe that returns can shrink the bound.
  double widest_ms = 0;
  EXPECT_TRUE(Eventually([&] {
    const double bound_ms = clock.Read().value().error_ms;
    widest_ms = std::max(widest_ms, bound_ms);
    return bound_ms < widest_ms - 0.01;
  }));
  ExpectAgreement(clock, server);
}

TEST(SyncedClock, CanBeReadAndDestroyedWhileTheServerIsFrozen) {
  ServerProcess server;
  const SyncedClock clock({.address = server.address()});
  ASSERT_TRUE(clock.WaitUntilReady(kPatienceMs));
  server.process().Signal(SIGSTOP);
  // By then a probe is stuck.
  const double frozen_ms = clock.Read().value().server_ms;
  EXPECT_TRUE(Eventually([&] { return clock.Read().value().server_ms > frozen_ms + 300; }));
  const SyncedClock never_connected({.address = server.address()});
  EXPECT_FALSE(never_connected.WaitUntilReady(20));
}

}  // namespace
}  // namespace curvecast
