// Keeps a real server and a replica busy, and fails if the memory of either keeps growing.
//
//   curvecast-soak [SECONDS]

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <thread>

#include "curvecast/client/replica.h"
#include "curvecast/core/world/mover_set.h"
#include "curvecast/tests/e2e/http/http_client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kLanes = 20;

double ResidentMiB(pid_t pid) {
  double total_pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream(fmt::format("/proc/{}/statm", pid)) >> total_pages >> resident_pages)) {
    throw std::runtime_error("the server has ended");
  }
  return resident_pages * getpagesize() / (1 << 20);
}

// Reshapes a lane under its mover, and replaces a clock with one of a name never used before.
v1::PublishRequest Edit(int round) {
  std::string text =
      fmt::format("request_id: '{0}' blend_ms: 200 puts {{name: 'match/{0}' clock {{}}}}", round);
  if (round > 0) text += fmt::format(" deletes: 'match/{}'", round - 1);
  text += fmt::format(
      " puts {{name: 'car/{0}' mover {{spline: 'lane/{0}' speed: 50 wrap: LOOP}}}}"
      " puts {{name: 'lane/{0}' spline {{markers {{name: 'm' point: 1}}",
      round % kLanes);
  for (int i = 0; i < 50; ++i)
    text += fmt::format(" points {{position: [{}, {}]}}", 9 * i, (i * i + round) % 37);
  return Parse<v1::PublishRequest>(text + "}}");
}

// A little of everything that clients do, including giving up and being refused.
void Visit(const ClientOptions& server, int http_port, uint64_t revision) {
  const Client client(server);
  const std::string past = fmt::format(" moment {{revision: {}}}", 1 + revision / 2);
  Must(client.SampleScene(Parse<v1::SampleSceneRequest>("prefix: ''" + past)));
  Must(client.Events(Parse<v1::EventsRequest>("prefix: '' to_ms: 60000")));
  Must(client.Simplify(Parse<v1::SimplifyRequest>("target {name: 'lane/0'} tolerance: 1")));
  Must(client.ListRevisions({}));
  ErrorOf(client.Publish(Parse<v1::PublishRequest>("deletes: 'lane/0'")));
  const auto give_up = [](const auto&) -> Result<> { return InvalidArgument("enough"); };
  ErrorOf(client.Bake(Parse<v1::BakeRequest>("jobs {target {name: 'lane/0'} count: 10000000}"),
                      give_up));
  Must(Replica::Connect({.server = server})->WaitUntilReady(60'000));
  for (const std::string& request :
       {RequestText("GET /v1/Watch"), RequestText("GET /metrics"), PostText("List", "{}")}) {
    HttpClient browser(http_port);
    browser.Send(request);
    if (browser.ReadHead().status != 200) throw std::runtime_error("refused: " + request);
  }
}

// Compares the medians of the quarters. The first is left out, since caches fill in it.
bool IsFlat(const char* who, std::vector<double> readings_mib) {
  const auto size = std::ssize(readings_mib) / 4;
  std::vector<double> medians;
  for (auto quarter = readings_mib.begin(); medians.size() < 4; quarter += size) {
    std::sort(quarter, quarter + size);
    medians.push_back(quarter[size / 2]);
  }
  const bool flat = medians[3] <= 1.05 * medians[1];
  fmt::print("{}: {:.1f}, {:.1f}, {:.1f} and {:.1f} MiB in the four quarters: {}\n", who,
             medians[0], medians[1], medians[2], medians[3], flat ? "flat" : "GROWING");
  return flat;
}

bool Soak(std::chrono::seconds duration) {
  // Few arenas, trimmed now and then, as in the server. Otherwise what the visits' bakes leave free
  // in each arena would count as the replica's memory.
  mallopt(M_ARENA_MAX, 2);
  const ScratchFolder store;
  // Nobody reads its log meanwhile.
  Process server({ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=127.0.0.1:0",
                  "--log-level=error", "--store", store.path()});
  const int http_port = std::stoi(server.AwaitOut("viewer on http://127.0.0.1:"));
  const ClientOptions options{.address = server.AwaitOut("listening on ")};
  const Client client(options);
  const auto replica = Replica::Connect({.server = options});
  Must(replica->WaitUntilReady(60'000));

  MoverSet<Vec2> cars("car");
  std::vector<double> server_mib;
  std::vector<double> replica_mib;
  const auto start = Clock::now();
  int round = 0;
  for (; round < 4 || Clock::now() < start + duration; ++round) {
    const uint64_t revision = Must(client.Publish(Edit(round))).stamp().revision();
    Must(cars.Sample(Must(replica->Now())));
    if (round % 10 == 0) Visit(options, http_port, revision);
    if (round % 400 == 0) malloc_trim(0);
    server_mib.push_back(ResidentMiB(server.pid()));
    replica_mib.push_back(ResidentMiB(getpid()));
    // An even pace, since memory holds the revisions of the last seconds.
    std::this_thread::sleep_until(start + round * std::chrono::milliseconds(25));
  }
  fmt::print("{} publishes in {} s\n", round, duration.count());
  const bool server_is_flat = IsFlat("the server", std::move(server_mib));
  return IsFlat("the replica", std::move(replica_mib)) && server_is_flat;
}

}  // namespace
}  // namespace curvecast

int main(int argc, char** argv) try {
  return curvecast::Soak(std::chrono::seconds(argc > 1 ? std::stoi(argv[1]) : 600)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
