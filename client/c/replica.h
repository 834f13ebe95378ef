#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "curvecast/client/c/handles.h"
#include "curvecast/client/c/link.h"
#include "curvecast/client/c/outbox.h"
#include "curvecast/client/c/update_queue.h"

namespace curvecast::c {

// A Mirror with a source, which is a pack or a link, and with the players that it relays to. Any
// thread may call it, and only Received and Work wait for a compile.
class Replica final : public Mirror {
 public:
  // For a pack.
  Replica();
  // `read_local_ms` is given if the link runs on a thread of its own.
  explicit Replica(LinkOptions options, std::function<double()> read_local_ms = nullptr);

  [[nodiscard]] Result<> LoadPack(std::string_view bytes, double local_ms);
  [[nodiscard]] Result<> SetPackClock(const v1::ClockOperation& operation, double server_ms);

  using Mirror::ReadHistory;
  [[nodiscard]] Result<ClockReading> Time(double local_ms);
  [[nodiscard]] curvecast_state State();
  [[nodiscard]] Result<> Connection();
  [[nodiscard]] UpdateQueue& updates() { return updates_; }

  // These need a link. The step stays the next one if `take` fails.
  [[nodiscard]] Result<> NextStep(double local_ms,
                                  const std::function<Result<>(const Link::Step&)>& take);
  void Opened(uint32_t socket, double local_ms);
  void Closed(uint32_t socket, std::string_view reason, double local_ms);
  [[nodiscard]] Result<> Received(uint32_t socket, std::string_view bytes, double local_ms);
  [[nodiscard]] Result<bool> WorkOn(double local_ms);
  // After one of those has thrown: starts again from a snapshot.
  void Abandon(std::string_view reason);

  // Fills `outbox` with all that it has, unless the player `has` that, and then with each new
  // message. False if that would have to wait for a compile.
  [[nodiscard]] Result<bool> TryToAdmit(const std::shared_ptr<Outbox>& outbox,
                                        const v1::Cursor& has);

 private:
  [[nodiscard]] std::optional<double> NowForLateness();
  void PassOn(const v1::WatchResponse& message);
  [[nodiscard]] Result<> MakeWelcome();
  void RestartLink(const Error& reason);

  UpdateQueue updates_;
  const bool spread_ = false;
  const std::function<double()> read_local_ms_;

  // Held only for moments.
  std::mutex link_mutex_;
  std::optional<Link> link_;
  // Whether the mirror has messages that it has not worked through.
  std::atomic<bool> busy_ = false;
  // For a pack.
  double from_ms_ = 0;
  double opened_ms_ = 0;
  double latest_ms_ = 0;

  // Held while the mirror takes a message, so that a player who joins gets each exactly once.
  std::mutex taking_;
  std::vector<std::weak_ptr<Outbox>> players_;
  // What those who join are sent. It serves until an asset changes, with so many later messages.
  std::vector<Outbox::Letter> welcome_;
  size_t trifles_ = 0;
  bool is_between_commits_ = true;
};

// What a curvecast_replica stands for.
struct ReplicaHandle : Object {
  static constexpr HandleKind kKind = HandleKind::kReplica;

  explicit ReplicaHandle(std::shared_ptr<Replica> made, bool pumped = false)
      : replica(std::move(made)), host_pumps(pumped) {}

  // Relays point to it weakly.
  const std::shared_ptr<Replica> replica;
  const bool host_pumps;
  // Whether this is a Connector, which has sockets of its own.
  bool connects = false;
};

}  // namespace curvecast::c
