// A game server's loop, cut down to one animated value. docs/game-server.md walks through it.
//
//   curvecast-example-game [ADDRESS [TRACK]]

#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>

#include "curvecast/client/replica.h"

namespace {

constexpr double kTickMs = 50;

curvecast::Result<> Play(const std::string& address, const std::string& track) {
  const auto replica = curvecast::Replica::Connect(
      {.server = {.address = address}, .prefixes = {track}, .name = "example game"});
  if (auto ready = replica->WaitUntilReady(3000); !ready) return ready;

  curvecast::Handle door(track);
  uint64_t revision = 0;
  // Ticks are whole multiples of server time, so every machine samples the same instants.
  for (auto tick = static_cast<int64_t>(*replica->NowMs() / kTickMs) + 1;; ++tick) {
    const double tick_ms = static_cast<double>(tick) * kTickMs;
    std::this_thread::sleep_for(
        std::chrono::duration<double, std::milli>(tick_ms - *replica->NowMs()));

    const auto view = replica->At(tick_ms);
    if (!view) {
      fmt::print("tick {} skipped: {}\n", tick, view.error().message);
      continue;
    }
    const auto value = view->Value<double>(door);
    if (view->revision() != revision || tick % 10 == 0) {
      revision = view->revision();
      fmt::print("tick {}, revision {}: {}\n", tick, revision,
                 value ? fmt::format("{} = {:.3f}", track, *value) : value.error().message);
      std::fflush(stdout);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const auto ended = Play(argc > 1 ? argv[1] : std::string(curvecast::kDefaultAddress),
                          argc > 2 ? argv[2] : "paddock/garage_door");
  std::fprintf(stderr, "%s\n", ended.error().message.c_str());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
