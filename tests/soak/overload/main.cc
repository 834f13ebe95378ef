// Sends a real server the costliest requests from 32 clients, under a cap of 2 GB on its memory.
// Fails unless it stays up and inside its budget, answers small samples, and then stops quickly.
//
//   curvecast-overload [SECONDS]

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/http/http_client.h"
#include "curvecast/tests/support/costly_requests.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using Clock = std::chrono::steady_clock;
using CostlyCall = std::function<bool(const Client&)>;

constexpr int kClients = 32;
constexpr double kCapBytes = 2e9;
// What the server gives itself under that cap.
constexpr double kBudgetBytes = kCapBytes * 2 / 5;
constexpr double kMiB = 1 << 20;

double MsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Each says whether it was answered.
std::vector<CostlyCall> CostlyCalls(int http_port) {
  constexpr size_t kBytes = 16 << 20;
  v1::PublishRequest million;
  *million.add_puts() = costly::Ring("million", 1'000'000);
  million.set_dry_run(true);
  v1::PublishRequest large;
  *large.add_puts() = costly::Ring("large", 100'000);
  large.set_dry_run(true);
  const auto call = [](auto method, auto request) -> CostlyCall {
    return
        [method, request](const Client& client) { return (client.*method)(request).has_value(); };
  };
  const auto post = [&](const char* method, const std::string& json) -> CostlyCall {
    return [http_port, text = PostText(method, json)](const Client& /*client*/) {
      return HttpClient(http_port).Ask(text).status == 200;
    };
  };
  const auto slowly = [](const auto& /*piece*/) -> Result<> {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return InvalidArgument("enough");
  };
  v1::PublishRequest movers;
  for (int i = 0; i < 200; ++i)
    *movers.add_puts() =
        Parse<v1::Asset>(fmt::format("name: '{}' mover {{spline: 'marked' speed: 1}}", i));
  movers.set_dry_run(true);
  return {call(&Client::Publish, std::move(movers)),
          call(&Client::Rebase,
               Parse<v1::RebaseRequest>("instances {target {name: 'car'} revision: 2}")),
          [=](const Client& client) {
            return ErrorOf(client.Watch(Parse<v1::WatchRequest>("prefixes: 'marked'"), slowly))
                       .message == "enough";
          },
          call(&Client::Publish, costly::EmptyKeys(kBytes, 1)),
          call(&Client::Publish, costly::EmptyKeys(kBytes, 64)),
          call(&Client::Publish, std::move(million)),
          call(&Client::Publish, std::move(large)),
          call(&Client::Get, costly::RingAgainAndAgain(1'300)),
          call(&Client::Get, costly::RingAgainAndAgain(100)),
          call(&Client::Sample, costly::InlineMovers(50'000)),
          call(&Client::Nearest, costly::CentreOfTheRing(500'000)),
          post("Publish", costly::EmptyKeysJson(kBytes)),
          [=](const Client& client) {
            return ErrorOf(client.BakeRibbons(costly::FinestRibbon(), slowly)).message == "enough";
          },
          [=](const Client& client) {
            const auto bake = Parse<v1::BakeRequest>(
                "jobs {target {name: 'ring'} count: 1000000000 all_columns: true}");
            return ErrorOf(client.Bake(bake, slowly)).message == "enough";
          }};
}

double DrawnBytes(int http_port) {
  const std::string name = "\ncurvecast_call_memory_bytes ";
  const std::string metrics = HttpClient(http_port).Ask(RequestText("GET /metrics")).body;
  return std::stod(metrics.substr(metrics.find(name) + name.size()));
}

bool Overload(std::chrono::seconds duration) {
  const ScratchFolder store;
  Process server({"/bin/sh", "-c",
                  fmt::format(R"(ulimit -v {:.0f} && exec "$0" "$@")", kCapBytes / 1024),
                  ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=127.0.0.1:0",
                  "--log-level=error", "--store", store.path()});
  const int http_port = std::stoi(server.AwaitOut("viewer on http://127.0.0.1:"));
  const std::string address = server.AwaitOut("listening on ");
  const Client game({.address = address});
  v1::PublishRequest level = costly::Level();
  *level.add_puts() = costly::Marked("marked", 100'000);
  Must(game.Publish(level));
  for (int edit = 0; edit < 40; ++edit) {
    auto request = Parse<v1::PublishRequest>("puts {name: 'car' mover {spline: 'track' speed: 9}}");
    *request.add_puts() = costly::Ring("track", 10'000 + edit);
    Must(game.Publish(request));
  }
  // Memory then drops those revisions, and a call about them reads them back.
  std::this_thread::sleep_for(std::chrono::milliseconds(2'500));
  Must(game.Publish(Parse<v1::PublishRequest>("clock_operations {seek_ms: 0}")));

  const std::vector<CostlyCall> calls = CostlyCalls(http_port);
  std::atomic<int> made = 0;
  std::atomic<int> answered = 0;
  std::vector<std::jthread> clients;
  clients.reserve(kClients);
  for (size_t i = 0; i < kClients; ++i) {
    clients.emplace_back([&, i](const std::stop_token& stop) {
      const Client client({.address = address, .timeout_ms = 3'000});
      for (size_t next = i; !stop.stop_requested(); ++next, ++made) {
        try {
          answered += calls[next % calls.size()](client) ? 1 : 0;
        } catch (const std::runtime_error&) {
          // The HTTP port drops a connection when too much waits. If it is down, the game notices.
          continue;
        }
      }
    });
  }

  const auto sample = Parse<v1::SampleRequest>("queries {target {name: 'ring'} at: 1}");
  std::vector<double> waits_ms;
  double most_drawn = 0;
  for (const auto end = Clock::now() + duration; Clock::now() < end;) {
    const auto asked = Clock::now();
    if (!Must(game.Sample(sample)).results(0).has_samples()) throw std::runtime_error("no sample");
    waits_ms.push_back(MsSince(asked));
    most_drawn = std::max(most_drawn, DrawnBytes(http_port));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const double peak = server.PeakResidentBytes();
  for (std::jthread& client : clients) client.request_stop();
  const auto told = Clock::now();
  server.Signal(SIGTERM);
  const int status = server.Wait().status;
  const double stop_ms = MsSince(told);
  clients.clear();

  std::ranges::sort(waits_ms);
  fmt::print("{} costly calls in {} s, of which {} were answered\n", made.load(), duration.count(),
             answered.load());
  fmt::print("memory: {:.0f} MiB at the peak; calls held at most {:.0f} of a budget of {:.0f}\n",
             peak / kMiB, most_drawn / kMiB, kBudgetBytes / kMiB);
  fmt::print("{} small samples, all answered: median {:.1f} ms, worst {:.0f} ms\n", waits_ms.size(),
             waits_ms[waits_ms.size() / 2], waits_ms.back());
  fmt::print("it stopped in {:.0f} ms, with status {}\n", stop_ms, status);
  return most_drawn <= kBudgetBytes && status == 0 && stop_ms < 2'000;
}

}  // namespace
}  // namespace curvecast

int main(int argc, char** argv) try {
  return curvecast::Overload(std::chrono::seconds(argc > 1 ? std::stoi(argv[1]) : 60)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
