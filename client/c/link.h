#pragma once

#include <cmath>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/client/c/link_clock.h"
#include "curvecast/client/c/sync_url.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/resumption.h"

namespace curvecast::c {

// curvecast_options, checked.
struct LinkOptions {
  [[nodiscard]] static Result<LinkOptions> Read(const curvecast_options* options);

  std::vector<SyncUrl> nodes;
  std::string token;
  v1::WatchRequest watch;
  double history_ms = 0;
  bool spread = false;
};

// A replica's side of /v1/sync, with no I/O: it keeps a socket for the watch and one for probes,
// both to one node. If either fails, it drops both, backs off and tries the next node. For one
// thread at a time.
class Link {
 public:
  struct Step {
    curvecast_step step;
    std::string bytes;
  };

  // `mirror` must outlive this.
  Link(LinkOptions options, const Mirror& mirror);

  // Every call below takes place at the latest time that this has been given.
  void MoveTo(double local_ms);
  [[nodiscard]] double now_ms() const { return now_ms_; }

  // The next thing to do, which stays the same until Pop. While the mirror is `busy` with earlier
  // messages, its cursor is not final and silence means nothing.
  [[nodiscard]] const Step& Peek(bool busy);
  void Pop();

  void Opened(uint32_t socket);
  void Closed(uint32_t socket, std::string_view reason);
  // True if `message` is the watch's next, for the mirror. Fails if it is damaged or out of turn.
  [[nodiscard]] Result<bool> Received(uint32_t socket, const Result<v1::SyncResponse>& message,
                                      double arrived_ms);
  // Drops both sockets, to start again.
  void Restart(const Error& reason);

  [[nodiscard]] std::optional<ClockReading> ReadClock() const { return clock_.Read(now_ms_); }
  // No error once it has caught up, and otherwise why not.
  [[nodiscard]] const Result<>& connection() const { return connection_; }

 private:
  struct Socket {
    // 0 while there is none.
    uint32_t id = 0;
    bool open = false;
    bool has_sent = false;
    // When it last showed life.
    double heard_ms = 0;
  };

  [[nodiscard]] Socket* Find(uint32_t id);
  void Plan(bool busy);
  void Open(Socket& socket);
  void Send(Socket& socket, v1::SyncRequest request);
  void SendProbe();
  [[nodiscard]] double GiveUpMs() const;
  [[nodiscard]] Result<bool> TakeWatch(const v1::SyncResponse& message);

  const LinkOptions options_;
  const Mirror& mirror_;
  std::optional<Resumption> resumption_;
  LinkClock clock_;
  Result<> connection_;

  Socket watch_;
  Socket probes_;
  uint32_t last_socket_ = 0;
  uint64_t sequence_ = 0;
  uint64_t id_ = 0;
  size_t node_ = 0;
  // Both count since a probe was last answered while it had caught up.
  int failures_ = 0;
  int silences_ = 0;
  // Counts of late revisions: those in a probe that was answered, and those in every probe from
  // `late_probe_` on.
  uint64_t late_heard_ = 0;
  uint64_t late_sent_ = 0;
  uint64_t late_probe_ = 0;

  double now_ms_ = -HUGE_VAL;
  double retry_ms_ = -HUGE_VAL;
  std::deque<Step> steps_;
  Step wait_{{.wake_ms = HUGE_VAL}};
};

}  // namespace curvecast::c
