// The exported calls by which a host pumps a link.

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/replica.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

Result<c::Replica*> PumpedReplica(curvecast_replica replica, double local_ms) {
  const auto* found = Find<ReplicaHandle>(replica.id);
  if (found == nullptr) return BadHandle("replica", replica.id);
  if (!found->host_pumps) {
    return Fail(ErrorCode::kFailedPrecondition, "replica: is not from curvecast_open_link");
  }
  if (auto ok = CheckLocalTime(local_ms); !ok) return Forward(ok);
  return found->replica.get();
}

// Runs a call that compiles. If memory runs out in it, its message is lost to the mirror.
template <typename Body>
curvecast_status Compiling(curvecast_replica replica, double local_ms, Body body) {
  c::Replica* interrupted = nullptr;
  const curvecast_status status = Guarded([&] {
    return PumpedReplica(replica, local_ms).and_then([&](c::Replica* found) {
      interrupted = found;
      Result<> done = body(*found);
      interrupted = nullptr;
      return done;
    });
  });
  if (interrupted == nullptr) return status;
  Guarded([&] {
    interrupted->Abandon(curvecast_error());
    return Result<>();
  });
  return status;
}

}  // namespace

curvecast_status curvecast_link_step(curvecast_replica replica, double local_ms, void* buffer,
                                     uint32_t capacity, curvecast_step* step) {
  return Guarded([&]() -> Result<> {
    const auto found = PumpedReplica(replica, local_ms);
    if (!found) return Forward(found);
    if (step == nullptr) return IsNull("step");
    const auto take = [&](const Link::Step& next) {
      *step = next.step;
      const size_t zero = step->action == CURVECAST_OPEN ? 1 : 0;
      auto given =
          Deliver({next.bytes.c_str(), next.bytes.size() + zero}, buffer, capacity, &step->size);
      if (given) step->size -= zero;
      return given;
    };
    return (*found)->NextStep(local_ms, std::ref(take));
  });
}

curvecast_status curvecast_link_opened(curvecast_replica replica, uint32_t socket,
                                       double local_ms) {
  return Guarded([&] {
    return PumpedReplica(replica, local_ms).map([&](c::Replica* found) {
      found->Opened(socket, local_ms);
    });
  });
}

curvecast_status curvecast_link_received(curvecast_replica replica, uint32_t socket,
                                         const void* bytes, uint32_t size, double local_ms) {
  return Compiling(replica, local_ms, [&](c::Replica& found) -> Result<> {
    const auto message = BytesAt(bytes, size);
    if (!message) return Forward(message);
    return found.Received(socket, *message, local_ms);
  });
}

curvecast_status curvecast_link_closed(curvecast_replica replica, uint32_t socket,
                                       const char* reason, double local_ms) {
  return Guarded([&] {
    return PumpedReplica(replica, local_ms).map([&](c::Replica* found) {
      found->Closed(socket, reason != nullptr ? reason : "", local_ms);
    });
  });
}

curvecast_status curvecast_work(curvecast_replica replica, double local_ms, int32_t* more) {
  return Compiling(replica, local_ms, [&](c::Replica& found) -> Result<> {
    if (more == nullptr) return IsNull("more");
    *more = 0;
    return found.WorkOn(local_ms).map([&](bool left) { *more = left ? 1 : 0; });
  });
}
