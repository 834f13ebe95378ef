#include "curvecast/core/world/sync/clock_estimator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <random>
#include <vector>

namespace curvecast {
namespace {

struct Delay {
  double least_ms = 30;
  double most_ms = 70;
};

// A client and a server with a simulated network between them. It reads the clock as a game would,
// and notes every promise that is broken on the way.
class Simulation {
 public:
  explicit Simulation(uint64_t seed, double drift = 50e-6) : random_(seed), drift_(drift) {}

  // Probes four times a second.
  void Probe(int count) {
    for (int i = 0; i < count; ++i) {
      const double start_ms = local_ms_;
      ProbeTimes probe{.local_send_ms = local_ms_};
      Wait(Draw(out));
      probe.server_receive_ms = TrueMs();
      Wait(0.1);
      probe.server_send_ms = TrueMs();
      Wait(Draw(back));
      probe.local_receive_ms = local_ms_;
      EXPECT_TRUE(estimator.Add(probe, local_ms_));
      Wait(0);
      Wait(std::max(0.0, start_ms + 250 - local_ms_));
    }
  }

  void Wait(double wait_ms) {
    local_ms_ += wait_ms;
    const std::optional<ClockReading> reading = estimator.Read(local_ms_);
    if (!reading) return;
    if (last_ms_ > 0) {
      const double advance_ms = reading->server_ms - last_ms_;
      went_back |= advance_ms < 0;
      left_slew |= std::abs(advance_ms - wait_ms) > 0.051 * wait_ms + 0.001;
    }
    last_ms_ = reading->server_ms;
    broke_bound |= std::abs(ErrorMs()) > reading->error_ms;
    worst_ms = std::max(worst_ms, std::abs(ErrorMs()));
  }

  void JumpServer(double jump_ms) { server_zero_ms_ += jump_ms; }

  [[nodiscard]] double ErrorMs() const { return Reading().server_ms - TrueMs(); }
  [[nodiscard]] ClockReading Reading() const { return estimator.Read(local_ms_).value(); }
  [[nodiscard]] bool KeptPromises() const { return !went_back && !left_slew && !broke_bound; }

  ClockEstimator estimator;
  Delay out;
  Delay back;
  bool went_back = false;
  bool left_slew = false;
  bool broke_bound = false;
  double worst_ms = 0;

 private:
  [[nodiscard]] double TrueMs() const { return server_zero_ms_ + local_ms_ * (1 + drift_); }

  // The standard distributions differ from one library to the next.
  double Draw(Delay delay) {
    const double share = static_cast<double>(random_() >> 11) * 0x1p-53;
    return delay.least_ms + share * (delay.most_ms - delay.least_ms);
  }

  std::mt19937_64 random_;
  double drift_;
  double local_ms_ = 86'400'000;
  double server_zero_ms_ = 1.8e12;
  double last_ms_ = 0;
};

// Prints and returns the error that 99% of readings are within, over the second after `probes`.
double Percentile99(int seeds, int probes) {
  std::vector<double> errors_ms;
  for (int seed = 0; seed < seeds; ++seed) {
    Simulation simulation(seed, seed % 2 == 0 ? 50e-6 : -50e-6);
    simulation.Probe(probes);
    for (int i = 0; i < 4; ++i) {
      errors_ms.push_back(std::abs(simulation.ErrorMs()));
      simulation.Probe(1);
    }
    EXPECT_TRUE(simulation.KeptPromises()) << "seed " << seed;
  }
  std::sort(errors_ms.begin(), errors_ms.end());
  const double percentile_ms = errors_ms[errors_ms.size() * 99 / 100];
  std::cout << "after " << probes << " probes: median " << errors_ms[errors_ms.size() / 2]
            << " ms, 99% " << percentile_ms << " ms, worst " << errors_ms.back() << " ms\n";
  return percentile_ms;
}

TEST(ClockEstimator, IsWithinTwoMillisecondsAfter64Probes) { EXPECT_LT(Percentile99(2000, 64), 2); }

TEST(ClockEstimator, IsUsableEarlyAndImprovesWithTime) {
  EXPECT_LT(Percentile99(2000, 16), 6);
  EXPECT_LT(Percentile99(50, 600), 1);
}

TEST(ClockEstimator, GivesNothingBeforeItsFirstProbes) {
  Simulation simulation(1);
  simulation.Probe(ClockEstimator::kProbesToSync - 1);
  EXPECT_FALSE(simulation.estimator.Read(1e9));
  simulation.Probe(1);
  EXPECT_LT(std::abs(simulation.ErrorMs()), 20);
}

TEST(ClockEstimator, FollowsDriftAndKeepsItWithoutTheServer) {
  for (const double drift : {-450e-6, -50e-6, 0.0, 200e-6}) {
    Simulation simulation(2, drift);
    simulation.Probe(600);
    EXPECT_NEAR(simulation.estimator.drift(), drift, 15e-6);
    const double bound_ms = simulation.Reading().error_ms;
    simulation.Wait(60'000);
    EXPECT_LT(std::abs(simulation.ErrorMs()), 2) << drift;
    EXPECT_GT(simulation.Reading().error_ms, bound_ms + 25) << drift;
    EXPECT_TRUE(simulation.KeptPromises()) << drift;
  }
}

TEST(ClockEstimator, AnAsymmetricRouteCostsHalfTheDifferenceAndStaysInBounds) {
  const struct {
    Delay out;
    Delay back;
    double want_ms;
  } cases[] = {{{60, 70}, {20, 30}, 20}, {{0, 0}, {200, 200}, -100}, {{90, 95}, {0, 5}, 45}};
  for (const auto& c : cases) {
    Simulation simulation(3);
    simulation.out = c.out;
    simulation.back = c.back;
    simulation.Probe(200);
    EXPECT_NEAR(simulation.ErrorMs(), c.want_ms, 1);
    EXPECT_LT(simulation.Reading().error_ms, std::abs(c.want_ms) + 25);
    EXPECT_TRUE(simulation.KeptPromises()) << c.want_ms;
  }
}

TEST(ClockEstimator, SlowProbesDoNotMoveIt) {
  Simulation simulation(4);
  simulation.Probe(300);
  simulation.worst_ms = 0;
  for (int round = 0; round < 10; ++round) {
    simulation.back = {300, 2000};
    simulation.Probe(5);
    simulation.back = {};
    simulation.Probe(20);
  }
  EXPECT_LT(simulation.worst_ms, 2);
  EXPECT_TRUE(simulation.KeptPromises());
}

TEST(ClockEstimator, FollowsAChangeOfRoute) {
  const struct {
    const char* route;
    Delay out;
    Delay back;
    double want_ms;
  } cases[] = {{"longer", {80, 120}, {80, 120}, 0},
               {"shorter", {5, 10}, {5, 10}, 0},
               {"longer one way", {90, 130}, {30, 70}, 30},
               {"shorter one way", {10, 50}, {30, 70}, -10}};
  for (const auto& c : cases) {
    Simulation simulation(5);
    simulation.Probe(520);
    simulation.out = c.out;
    simulation.back = c.back;
    for (int round = 0; round < 6; ++round) {
      simulation.Probe(100);
      EXPECT_NEAR(simulation.ErrorMs(), c.want_ms, 2) << c.route << ", round " << round;
    }
    EXPECT_TRUE(simulation.KeptPromises()) << c.route;
  }
}

TEST(ClockEstimator, RecoversFromANightAsleep) {
  Simulation simulation(6);
  simulation.Probe(16);
  simulation.Wait(8 * 3'600'000);
  EXPECT_GT(std::abs(simulation.ErrorMs()), 500);
  simulation.Probe(100);
  EXPECT_LT(std::abs(simulation.ErrorMs()), 2);
  EXPECT_FALSE(simulation.went_back);
  EXPECT_FALSE(simulation.broke_bound);
}

TEST(ClockEstimator, FollowsAJumpOfServerTimeWithoutGoingBack) {
  const struct {
    const char* promise;
    double jump_ms;
    int probes_to_catch_up;
    bool only_slews;
  } cases[] = {{"a small jump forward is slewed", 300, 26, true},
               {"a small jump back is slewed", -300, 26, true},
               {"a reboot is stepped over", 10'000, 1, false},
               {"so is a year", 3e10, 1, false},
               {"a server far behind is waited for at half speed", -10'000, 120, false}};
  for (const auto& c : cases) {
    Simulation simulation(7);
    simulation.Probe(64);
    simulation.JumpServer(c.jump_ms);
    simulation.Probe(1);
    simulation.broke_bound = false;  // Nothing can tell of the jump before a probe does.
    simulation.Probe(c.probes_to_catch_up - 1);
    EXPECT_LT(std::abs(simulation.ErrorMs()), 20) << c.promise;
    simulation.Probe(64);
    EXPECT_LT(std::abs(simulation.ErrorMs()), 2) << c.promise;
    EXPECT_FALSE(simulation.went_back || simulation.broke_bound) << c.promise;
    EXPECT_EQ(!simulation.left_slew, c.only_slews) << c.promise;
  }
}

TEST(ClockEstimator, IgnoresImpossibleProbes) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  ClockEstimator estimator;
  for (const double at_ms : {0, 10, 20, 30}) {
    ASSERT_TRUE(estimator.Add({at_ms, at_ms + 1001, at_ms + 1001, at_ms + 2}, at_ms + 2));
  }
  const struct {
    const char* fault;
    ProbeTimes probe;
    double now_ms;
  } cases[] = {{"not a number", {40, std::nan(""), 5000, 42}, 42},
               {"infinite server times", {40, kInfinity, kInfinity, 42}, 42},
               {"infinite local time", {-kInfinity, 5000, 5000, 42}, 42},
               {"back before it left", {42, 5000, 5000, 40}, 42},
               {"answered before it arrived", {40, 5001, 5000, 42}, 42},
               {"held for longer than it was away", {40, 5000, 5003, 42}, 42},
               {"not back yet", {40, 5000, 5000, 42}, 41},
               {"local time went back", {20, 5000, 5000, 22}, 22}};
  for (const auto& c : cases) {
    EXPECT_FALSE(estimator.Add(c.probe, c.now_ms)) << c.fault;
    EXPECT_NEAR(estimator.Read(50).value().server_ms, 1050, 0.01) << c.fault;
  }
}

}  // namespace
}  // namespace curvecast
