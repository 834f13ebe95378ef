// The exported calls that open a replica and say how it is doing.

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/replica.h"

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_open_pack(const void* bytes, uint32_t size, double local_ms,
                                     curvecast_replica* replica) {
  return Guarded([&]() -> Result<> {
    if (replica == nullptr) return IsNull("replica");
    *replica = {};
    if (auto ok = CheckLocalTime(local_ms); !ok) return ok;
    const auto pack = BytesAt(bytes, size);
    if (!pack) return Forward(pack);
    auto made = std::make_shared<c::Replica>();
    if (auto loaded = made->LoadPack(*pack, local_ms); !loaded) return loaded;
    return Adopt(std::make_unique<ReplicaHandle>(std::move(made)), replica->id);
  });
}

curvecast_status curvecast_open_link(const curvecast_options* options, curvecast_replica* replica) {
  return Guarded([&]() -> Result<> {
    if (replica == nullptr) return IsNull("replica");
    *replica = {};
    auto read = LinkOptions::Read(options);
    if (!read) return Forward(read);
    return Adopt(std::make_unique<ReplicaHandle>(std::make_shared<c::Replica>(std::move(*read)),
                                                 /*pumped=*/true),
                 replica->id);
  });
}

curvecast_status curvecast_get_time(curvecast_replica replica, double local_ms,
                                    curvecast_time* time) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    if (time == nullptr) return IsNull("time");
    if (auto ok = CheckLocalTime(local_ms); !ok) return ok;
    const auto reading = found->replica->Time(local_ms);
    if (!reading) return Forward(reading);
    *time = {reading->server_ms, reading->error_ms};
    return {};
  });
}

curvecast_status curvecast_get_state(curvecast_replica replica, curvecast_state* state) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    if (state == nullptr) return IsNull("state");
    *state = found->replica->State();
    return {};
  });
}

curvecast_status curvecast_check_connection(curvecast_replica replica) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    return found->replica->Connection();
  });
}

curvecast_status curvecast_next_update(curvecast_replica replica, curvecast_update* update) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    if (update == nullptr) return IsNull("update");
    *update = found->replica->updates().Next();
    return {};
  });
}

curvecast_status curvecast_set_clock(curvecast_replica replica,
                                     const curvecast_clock_change* change, double server_ms) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<ReplicaHandle>(replica.id);
    if (found == nullptr) return BadHandle("replica", replica.id);
    if (change == nullptr) return IsNull("change");
    const auto has = [&](uint32_t what) { return (change->what & what) == what; };
    if (change->what >= 2 * CURVECAST_SET_RATE || has(CURVECAST_PAUSE | CURVECAST_RESUME)) {
      return InvalidArgument(
          "what: must be a sum of the CURVECAST_ values, and not both pause and resume, got {}",
          change->what);
    }
    v1::ClockOperation operation;
    if (change->clock != nullptr) operation.set_name(change->clock);
    if (has(CURVECAST_PAUSE) || has(CURVECAST_RESUME)) operation.set_paused(has(CURVECAST_PAUSE));
    if (has(CURVECAST_SEEK)) operation.set_seek_ms(change->seek_ms);
    if (has(CURVECAST_SET_RATE)) operation.set_rate(change->rate);
    return found->replica->SetPackClock(operation, server_ms);
  });
}
