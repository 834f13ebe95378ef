#pragma once

#include <string>

#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/server/catalog/watchers.h"

namespace curvecast {

// Waits until so many bytes may be held, for as long as the result lives.
using RoomToSend = std::function<Result<std::shared_ptr<void>>(size_t bytes)>;

// The call of the same name in service.proto. It runs until `sink` or something else fails.
// While it has nothing to send, it asks `cancelled` four times a second.
//
// Nothing is queued for a watcher. It has a place in the log, and reads on from there at its own
// pace: from memory while it keeps up, and otherwise from the store.
[[nodiscard]] Result<> Watch(Catalog& catalog, Watchers& watchers, const v1::WatchRequest& request,
                             const std::string& peer, const WatchSink& sink,
                             const std::function<bool()>& cancelled,
                             const RoomToSend& room = nullptr);

}  // namespace curvecast
