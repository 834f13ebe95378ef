// Measures a server under replicas on WebSockets: curvecast-bench-sockets [REPLICAS]

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <deque>
#include <thread>

#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/e2e/http/sync_client.h"

namespace curvecast {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Sockets = std::deque<SyncClient>;

// A new store's server time is the wall clock's.
double WallMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

double CpuMs(pid_t process) {
  clockid_t clock{};
  timespec used{};
  clock_getcpuclockid(process, &clock);
  clock_gettime(clock, &used);
  return used.tv_sec * 1e3 + used.tv_nsec / 1e6;
}

void PrintSpread(std::string_view what, std::vector<double> values_ms) {
  std::ranges::sort(values_ms);
  fmt::print("{}: least {:.3f} ms, median {:.3f} ms, most {:.3f} ms\n", what, values_ms.front(),
             values_ms[values_ms.size() / 2], values_ms.back());
}

// Each estimate is from the quickest of eight probes.
void MeasureClock(int port) {
  SyncClient client(port);
  const std::string request = SyncBytes("probe {}");
  std::vector<double> errors_ms;
  std::vector<double> bounds_ms;
  for (int estimate = 0; estimate < 15; ++estimate) {
    std::pair<double, double> best = {INFINITY, 0};
    for (int i = 0; i < 8; ++i) {
      std::this_thread::sleep_for(37ms);
      const double sent_ms = WallMs();
      client.Send(request);
      const v1::ProbeResponse probe = client.Next().probe();
      const double back_ms = WallMs() - probe.send_ms();
      const double there_ms = probe.receive_ms() - sent_ms;
      best = std::min(best, {(there_ms + back_ms) / 2, std::abs(there_ms - back_ms) / 2});
    }
    bounds_ms.push_back(best.first);
    errors_ms.push_back(best.second);
  }
  PrintSpread("  the clock's error", errors_ms);
  PrintSpread("  its bound", bounds_ms);
}

// Four probes a second on each socket, spread evenly.
void KeepProbing(const std::stop_token& stop, Sockets& probers) {
  const std::string request = SyncBytes("probe {}");
  for (SyncClient& prober : probers) prober.Send(request);
  for (auto due = Clock::now(); !stop.stop_requested();) {
    for (SyncClient& prober : probers) {
      due += Clock::duration(250ms) / probers.size();
      if (due > Clock::now() + 1ms) std::this_thread::sleep_until(due);
      prober.Read();
      prober.Send(request);
    }
  }
}

void MeasurePublishes(const HttpServer& server, Sockets& watchers) {
  std::vector<double> times_ms;
  for (int round = 0; round <= 21; ++round) {
    const double start_ms = WallMs();
    server.PutLine("lane", 2 + round);
    for (SyncClient& watcher : watchers) watcher.NextCommit();
    // The first round also reads the bookmarks that have piled up.
    if (round > 0) times_ms.push_back(WallMs() - start_ms);
    std::this_thread::sleep_for(170ms);
  }
  PrintSpread("  a publish, until all have read it", times_ms);
}

void Measure(int replicas) {
  AllowManySockets();
  HttpServer server;
  Process& process = server.process();
  server.PutLine("lane", 1);
  fmt::print("With no replicas\n  memory: {:.0f} MB\n", process.PeakResidentBytes() / 1e6);
  MeasureClock(server.port());

  Sockets watchers;
  Sockets probers;
  for (int i = 0; i < replicas; ++i) {
    watchers.emplace_back(server.port()).Ask("watch {}");
    watchers.back().NextCommit();
    probers.emplace_back(server.port()).Probe();
  }
  fmt::print("With {} replicas\n", replicas);
  {
    const std::jthread probing(KeepProbing, std::ref(probers));
    std::this_thread::sleep_for(1s);
    const double start_ms = WallMs();
    const double start_cpu_ms = CpuMs(process.pid());
    MeasureClock(server.port());
    fmt::print("  CPU: {:.2f} cores\n",
               (CpuMs(process.pid()) - start_cpu_ms) / (WallMs() - start_ms));
    MeasurePublishes(server, watchers);
  }
  fmt::print("  memory: {:.0f} MB\n", process.PeakResidentBytes() / 1e6);

  const double stop_ms = WallMs();
  process.Signal(SIGTERM);
  int told = 0;
  for (Sockets* sockets : {&watchers, &probers}) {
    for (SyncClient& socket : *sockets) told += socket.Problem().code == ErrorCode::kUnavailable;
  }
  process.Wait();
  fmt::print("  stopping: {} sockets told, in {:.0f} ms\n", told, WallMs() - stop_ms);
}

}  // namespace
}  // namespace curvecast

int main(int argc, char** argv) try {
  curvecast::Measure(argc > 1 ? std::stoi(argv[1]) : 2'000);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "curvecast-bench-sockets: %s\n", error.what());
  return 1;
}
