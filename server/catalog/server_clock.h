#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "curvecast/server/catalog/time_source.h"
#include "curvecast/server/store/store.h"

namespace curvecast {

// The machine's clocks. Tests put their own in.
struct MachineTime {
  // Milliseconds since the Unix epoch. It may be set back.
  std::function<double()> wall_ms;
  // Milliseconds since the machine started, sleep included.
  std::function<double()> uptime_ms;
  // Differs each time the machine starts. Empty if unknown.
  std::string boot_id;

  static MachineTime Real();
};

// Server time on a single node: it starts from the wall clock, advances with the machine's uptime,
// and never goes back, restarts included. Any thread may read it.
//
// A server that restarts on the same boot carries on from the stored offset. For a reboot or a move
// to another machine, it keeps a ceiling a few seconds ahead in the store, and starts above that.
class ServerClock final : public TimeSource {
 public:
  // Is told, on the clock's own thread, how each of its regular writes to the store went.
  using OnWrite = std::function<void(const Result<>&)>;

  // `store` must outlive the clock.
  [[nodiscard]] static Result<std::unique_ptr<ServerClock>> Start(
      Store& store, MachineTime machine, OnWrite on_write = [](const Result<>&) {});

  ~ServerClock() override;

  [[nodiscard]] double NowMs() const override { return machine_.uptime_ms() + offset_ms_; }
  [[nodiscard]] double ErrorMs() const override { return 0; }

 private:
  ServerClock(Store& store, MachineTime machine, double offset_ms);

  [[nodiscard]] Result<> WriteMark(double headroom_ms);
  void KeepRaisingCeiling(const std::stop_token& stop, const OnWrite& on_write);

  Store& store_;
  MachineTime machine_;
  double offset_ms_;
  std::jthread keeper_;
};

}  // namespace curvecast
