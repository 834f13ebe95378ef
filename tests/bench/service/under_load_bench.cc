#include <algorithm>
#include <chrono>
#include <csignal>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "curvecast/client/client.h"
#include "curvecast/client/replica.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMovers = 100;
constexpr size_t kSamples = 3'000;
constexpr uint64_t kLeastReloads = 5;

// Samples come at intervals, as a game's do. Back to back, a stall of any length would hit only
// one among thousands, and not show in the 99th percentile.
constexpr std::chrono::milliseconds kPause(1);

// A server with movers on the usual spline, and a replica of it. Both compile each reload.
class BusyLevel {
 public:
  BusyLevel() {
    v1::PublishRequest publish;
    *publish.add_puts() = WalkAsset("level/path");
    for (int i = 0; i < kMovers; ++i) {
      const Handle& mover = movers_.emplace_back(fmt::format("level/mover{}", i));
      *publish.add_puts() = Parse<v1::Asset>(fmt::format(
          "name: '{}' mover {{spline: 'level/path' speed: {} wrap: LOOP}}", mover.name(), i + 1));
    }
    Must(client_.Publish(publish));
    replica_ = Replica::Connect({.server = {.address = server_.address()}});
    Must(replica_->WaitUntilReady(10'000));
  }

  void SampleOverGrpc() {
    if (Must(client_.Sample(request_)).results(0).samples().value_size() != 3) {
      throw std::runtime_error("the reply has no sample");
    }
  }

  void Tick() {
    const View view = Must(replica_->Now());
    for (Handle& mover : movers_) benchmark::DoNotOptimize(Must(view.Move<Vec3>(mover)));
  }

  // The p99 of `sample` under load, over its p99 when idle.
  double Slowdown(void (BusyLevel::*sample)()) {
    const double idle_us = P99Us(sample, 0);
    Process load({ProgramPath("curvecast-bench-load"), server_.address()});
    load.AwaitOut("baked");
    const uint64_t first_revision = Revision();
    const double loaded_us = P99Us(sample, first_revision + kLeastReloads);
    load.Signal(SIGKILL);
    const Finished ended = load.Wait();
    if (ended.status != -SIGKILL) throw std::runtime_error("the load failed: " + ended.out);
    fmt::print("          {:.0f} us against {:.0f} us when idle, during {} reloads\n", loaded_us,
               idle_us, Revision() - first_revision);
    return loaded_us / idle_us;
  }

 private:
  [[nodiscard]] uint64_t Revision() const { return replica_->revision().value_or(0); }

  // Goes on at least until the replica has `revision`.
  double P99Us(void (BusyLevel::*sample)(), uint64_t revision) {
    std::vector<double> times_us;
    while (times_us.size() < kSamples || Revision() < revision) {
      if (times_us.size() > 10 * kSamples) throw std::runtime_error("the reloads have stalled");
      std::this_thread::sleep_for(kPause);
      const auto start = Clock::now();
      (this->*sample)();
      times_us.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    }
    std::ranges::sort(times_us);
    return times_us[times_us.size() * 99 / 100];
  }

  ServerProcess server_;
  Client client_{{.address = server_.address()}};
  std::unique_ptr<Replica> replica_;
  std::vector<Handle> movers_;
  v1::SampleRequest request_ =
      Parse<v1::SampleRequest>("queries {target {name: 'level/path'} at: 100}");
};

bool AddRow(const std::string& name, void (BusyLevel::*sample)()) {
  return AddFigure({.name = name + ", under bakes and reloads",
                    .measure = [sample] { return BusyLevel().Slowdown(sample); },
                    .unit = "times the idle p99",
                    .target = AtMost(5)});
}

const bool kUnderLoadRows = AddRow("p99 of a sample over gRPC", &BusyLevel::SampleOverGrpc) &&
                            AddRow("p99 of a tick of 100 movers in a Replica", &BusyLevel::Tick);

}  // namespace
}  // namespace curvecast::bench
