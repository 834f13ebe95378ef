// Keeps a server busy with large bakes and reloads, from low priority, until it is killed or a
// call fails. It is a process of its own because gRPC's threads poll the sockets for each other:
// in the benchmark's process, a thread of low priority would hold up the calls being timed.

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

#include "curvecast/client/client.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/tests/bench/service/usual_assets.h"

namespace curvecast::bench {
namespace {

constexpr int kReloadedPoints = 10'000;
constexpr uint64_t kBakedPoints = 10'000'000;

template <typename T>
void Report(const Result<T>& result, const char* deed) {
  fmt::print("{}\n", result ? deed : result.error().message);
  std::fflush(stdout);
  if (!result) std::_Exit(1);
}

void KeepBaking(const std::string& address) {
  const Client client({.address = address});
  v1::BakeRequest request;
  v1::BakeJob& job = *request.add_jobs();
  job.mutable_target()->set_name("level/path");
  job.set_count(kBakedPoints);
  job.set_floats(true);
  while (true) Report(client.Bake(request, [](const auto&) { return Result<>(); }), "baked");
}

void KeepReloading(const std::string& address) {
  const Client client({.address = address});
  std::array<v1::PublishRequest, 2> versions;
  *versions[0].add_puts() = WalkVersion("level/large", kReloadedPoints, 0);
  *versions[1].add_puts() = WalkVersion("level/large", kReloadedPoints, 1);
  while (true) {
    for (const v1::PublishRequest& version : versions) Report(client.Publish(version), "reloaded");
  }
}

}  // namespace
}  // namespace curvecast::bench

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("Usage: curvecast-bench-load HOST:PORT\n", stderr);
    return 2;
  }
  curvecast::LowerThreadPriority();
  const std::jthread baker(curvecast::bench::KeepBaking, argv[1]);
  curvecast::bench::KeepReloading(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
