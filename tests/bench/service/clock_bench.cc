#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <functional>
#include <limits>
#include <optional>
#include <thread>
#include <vector>

#include "curvecast/client/synced_clock.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/c_library.h"

namespace curvecast::bench {
namespace {

using std::chrono::milliseconds;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Server time is this clock plus a constant.
double UptimeMs() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double Percentile(std::vector<double> values, size_t percent) {
  std::sort(values.begin(), values.end());
  return values[values.size() * percent / 100];
}

// The constant lies between two limits, which thousands of calls bring close together. A reading's
// error is taken from the farther limit, so the figure is never too low.
double LoopbackErrorMs(const ServerProcess& server, const std::function<double()>& read_ms) {
  const Client client({.address = server.address()});
  double least_ms = -kInfinity;
  double most_ms = kInfinity;
  for (int i = 0; i < 5000; ++i) {
    const double sent_ms = UptimeMs();
    const v1::ProbeResponse probed = client.Probe({}).value();
    least_ms = std::max(least_ms, probed.send_ms() - UptimeMs());
    most_ms = std::min(most_ms, probed.receive_ms() - sent_ms);
  }

  read_ms();  // Connects.
  std::vector<double> errors_ms;
  for (int i = 0; i < 1000; ++i) {
    const double before_ms = UptimeMs();
    const double server_ms = read_ms();
    const double after_ms = UptimeMs();
    errors_ms.push_back(
        std::max(server_ms - (before_ms + least_ms), after_ms + most_ms - server_ms));
    std::this_thread::sleep_for(milliseconds(10));
  }
  return Percentile(errors_ms, 99);
}

double GrpcClockErrorMs() {
  const ServerProcess server;
  std::optional<SyncedClock> clock;
  return LoopbackErrorMs(server, [&] {
    if (!clock) std::ignore = clock.emplace(ClientOptions{server.address()}).WaitUntilReady(10'000);
    return clock->Read().value_or(ClockReading{}).server_ms;
  });
}

double WebSocketClockErrorMs() {
  const ServerProcess server({"--http=127.0.0.1:0"});
  const auto get_time = CURVECAST_LOADED(curvecast_get_time);
  const auto local_ms = CURVECAST_LOADED(curvecast_local_ms);
  curvecast_replica replica{};
  const double error_ms = LoopbackErrorMs(server, [&] {
    if (replica.id == 0) {
      const curvecast_options options{.url = server.url().c_str()};
      MustInC(CURVECAST_LOADED(curvecast_connect)(&options, &replica));
      MustInC(CURVECAST_LOADED(curvecast_wait_until_ready)(replica, 10'000));
    }
    curvecast_time time{};
    MustInC(get_time(replica, local_ms(), &time));
    return time.server_ms;
  });
  CURVECAST_LOADED(curvecast_destroy)(replica.id);
  return error_ms;
}

double CallMsAfter(const Client& client, milliseconds pause) {
  std::this_thread::sleep_for(pause);
  const double start_ms = UptimeMs();
  return client.List({}) ? UptimeMs() - start_ms : kInfinity;
}

// gRPC's callback threads nap for 100 ms once they have been idle for a second. The baseline pauses
// too, though for less than that, so that both sides pay for waking a processor.
double IdleCallRatio() {
  const ServerProcess server;
  const Client client({.address = server.address()});
  CallMsAfter(client, milliseconds(0));  // Connects.
  std::vector<double> idle_ms;
  std::vector<double> usual_ms;
  // Uneven pauses, so as not to keep step with the naps.
  for (const int pause_ms : {1030, 1250, 1470, 1710, 2090, 2560, 3020, 4040, 4980}) {
    idle_ms.push_back(CallMsAfter(client, milliseconds(pause_ms)));
    usual_ms.push_back(CallMsAfter(client, milliseconds(200)));
  }
  fmt::print("          median {:.2f} ms and slowest {:.2f} ms, against {:.2f} ms and {:.2f} ms\n",
             Percentile(idle_ms, 50), Percentile(idle_ms, 99), Percentile(usual_ms, 50),
             Percentile(usual_ms, 99));
  return Percentile(idle_ms, 50) / Percentile(usual_ms, 50);
}

const bool kClockRows =
    AddFigure({.name = "Synced clock on loopback, error of 99% of readings",
               .measure = GrpcClockErrorMs,
               .unit = "ms",
               .target = AtMost(0.2)}) &&
    AddFigure({.name = "C interface: clock over the WebSocket, error of 99% of readings",
               .measure = WebSocketClockErrorMs,
               .unit = "ms",
               .target = AtMost(0.3)}) &&
    AddFigure({.name = "A call after 1 to 5 idle seconds",
               .measure = IdleCallRatio,
               .unit = "times the time of one after 0.2 s",
               .target = AtMost(1.5)});

}  // namespace
}  // namespace curvecast::bench
