#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "curvecast/client/client.h"
#include "curvecast/core/world/sync/mirror.h"

namespace curvecast {

// Callbacks run on the replica's own thread, one at a time. They must not destroy the replica.
struct ReplicaOptions {
  ClientOptions server;
  // The folders or assets to mirror, with whatever they refer to. None means everything. To play by
  // a clock that no asset names, such as a match's own, add it here.
  std::vector<std::string> prefixes;
  // What `curvecast status` calls this replica.
  std::string name;
  // How far back a view may be, for lag compensation. Less than 250 means 250.
  double history_ms = 2'000;
  // Called for each revision that changes what is mirrored, normally before it takes effect.
  std::function<void(const Update&)> on_update;
  // Called with no error when the replica has caught up, and with the reason when it loses touch or
  // is refused.
  std::function<void(const Result<>&)> on_connection;
  // Called with each message of the watch once it has been taken, to relay to other Mirrors.
  std::function<void(const v1::WatchResponse&)> on_message;
  // Whether a large revision is compiled at low priority, so that it does not delay a tick. Where
  // other threads leave no core idle, that takes several times as long, and needs a longer lead.
  bool low_priority_reloads = true;
  // A designer's overlay, such as "ann", whose assets take the place of the shared ones. Empty
  // means none.
  std::string overlay;
  // Whether `on_message` may be given patches, which hold only what an edit changed of a long
  // spline or track. Set it unless a Mirror of release 0.1.0, or other code, reads the messages.
  bool relay_patches = false;
};

// A Mirror with a source and a sense of time: a server, which it follows in the background, or a
// pack file. Game code takes a View each tick, and never waits for the network.
//
// While the server is away, a replica keeps its last good state and its clock keeps running. It
// reconnects by itself, and starts afresh if the server's history no longer joins up with its own.
// Any thread may call it.
class Replica : public Mirror {
 public:
  // Returns at once. Views fail with kUnavailable until the replica is ready.
  [[nodiscard]] static std::unique_ptr<Replica> Connect(ReplicaOptions options);

  // A replica with no server, ready at once. Its time starts at the pack's start and runs at the
  // pace of the local clock. SetClock sets its clocks.
  [[nodiscard]] static Result<std::unique_ptr<Replica>> OpenPack(const std::filesystem::path& file);

  // Waits until it has the catalog and the time. If `timeout_ms` passes first, fails with the
  // reason.
  [[nodiscard]] virtual Result<> WaitUntilReady(double timeout_ms) const = 0;

  // Server time, which never goes back. Fails with kUnavailable until the replica is ready.
  [[nodiscard]] virtual Result<double> NowMs() const = 0;

  // A bound on the error of NowMs. Infinite until the replica is ready.
  [[nodiscard]] virtual double ClockErrorMs() const = 0;

  // Whether it is hearing from its server, and has caught up.
  [[nodiscard]] virtual bool connected() const = 0;

  // The view at NowMs.
  [[nodiscard]] Result<View> Now() const {
    return NowMs().and_then([this](double now_ms) { return At(now_ms); });
  }

 protected:
  using Mirror::Mirror;
};

}  // namespace curvecast
