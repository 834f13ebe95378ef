#pragma once

#include "curvecast/server/store/store.h"

namespace curvecast {

// The end of a log that several nodes write, at one instant.
struct Head {
  // Nothing while the store is new.
  std::optional<uint64_t> revision;
  uint64_t commit_id = 0;
  uint64_t oldest = 0;
  // No revision after `revision` takes effect at or before this server time.
  double settled_ms = 0;
};

// A store that several nodes use at once, and whose clock is their server time.
//
// A node takes a turn before it appends. The turn is a lease, so a node that freezes or dies holds
// the others up only until that runs out. While a turn lasts, `settled_ms` stands still. Append
// ends the turn. It fails with kAborted, and writes nothing, if the lease has run out; and with
// kUnavailable if it is not known whether the commit was written.
class SharedStore : public virtual Store {
 public:
  // Brings `settled_ms` up to the present, unless a node has the turn.
  [[nodiscard]] virtual Result<Head> Settle() = 0;

  // Nothing if another node has the turn. One thread at a time may take it, and then append.
  [[nodiscard]] virtual Result<std::optional<Head>> TakeTurn(double lease_ms) = 0;
  // Gives up the turn, if this node still has it.
  virtual void EndTurn() = 0;

  // Returns once all that is in the log is durable. A commit whose answer was lost can be seen
  // before a standby has it.
  [[nodiscard]] virtual Result<> AwaitDurable() = 0;

  // Server time. It has a connection of its own, so that it waits for no other call.
  [[nodiscard]] virtual Result<double> ReadTimeMs() = 0;

  // Returns soon after any node has appended, and in any case after `timeout_ms`. It may also
  // return for no reason. For one thread at a time.
  virtual void AwaitNews(int timeout_ms) = 0;
};

}  // namespace curvecast
