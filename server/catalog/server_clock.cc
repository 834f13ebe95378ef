#include "curvecast/server/catalog/server_clock.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include "curvecast/core/world/sync/waiting.h"

namespace curvecast {
namespace {

constexpr double kHeadroomMs = 10'000;
constexpr std::chrono::seconds kRaiseEvery(4);

double ReadMs(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

MachineTime MachineTime::Real() {
  MachineTime machine{[] { return ReadMs(CLOCK_REALTIME); }, [] { return ReadMs(CLOCK_BOOTTIME); }};
  std::ifstream("/proc/sys/kernel/random/boot_id") >> machine.boot_id;
  return machine;
}

Result<std::unique_ptr<ServerClock>> ServerClock::Start(Store& store, MachineTime machine,
                                                        OnWrite on_write) {
  const auto mark = store.ReadTimeMark();
  if (!mark) return Forward(mark);
  const double uptime_ms = machine.uptime_ms();
  // A container can shift the uptime within one boot, so the offset must also be plausible.
  const bool same_boot = !machine.boot_id.empty() && machine.boot_id == mark->boot_id &&
                         uptime_ms + mark->offset_ms >= mark->ceiling_ms - kHeadroomMs;
  const double least_offset_ms = same_boot ? mark->offset_ms : mark->ceiling_ms - uptime_ms;
  const double wall_offset_ms = machine.wall_ms() - uptime_ms;
  if (least_offset_ms > wall_offset_ms + 1000) {
    spdlog::warn("server time runs {:.1f} s ahead of the wall clock, so as not to go back",
                 (least_offset_ms - wall_offset_ms) / 1000);
  }

  std::unique_ptr<ServerClock> clock(
      new ServerClock(store, std::move(machine), std::max(least_offset_ms, wall_offset_ms)));
  if (auto written = clock->WriteMark(kHeadroomMs); !written) return Forward(written);
  clock->keeper_ = std::jthread(std::bind_front(&ServerClock::KeepRaisingCeiling, clock.get()),
                                std::move(on_write));
  return clock;
}

ServerClock::ServerClock(Store& store, MachineTime machine, double offset_ms)
    : store_(store), machine_(std::move(machine)), offset_ms_(offset_ms) {}

ServerClock::~ServerClock() {
  keeper_ = {};
  // Lowering the ceiling spares the next start a jump. The higher one is safe too.
  std::ignore = WriteMark(0);
}

Result<> ServerClock::WriteMark(double headroom_ms) {
  return store_.WriteTimeMark({NowMs() + headroom_ms, machine_.boot_id, offset_ms_});
}

void ServerClock::KeepRaisingCeiling(const std::stop_token& stop, const OnWrite& on_write) {
  while (SleepUnlessStopped(stop, kRaiseEvery)) {
    const Result<> written = WriteMark(kHeadroomMs);
    if (!written) spdlog::warn("cannot record the time: {}", written.error().message);
    on_write(written);
  }
}

}  // namespace curvecast
