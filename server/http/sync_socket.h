#pragma once

#include <string>

#include "curvecast/server/http/calls.h"

namespace curvecast::http {

// Serves /v1/sync, as sync.proto describes it, on a connection that has just become a WebSocket.
// Returns once that is closed. `received` is what came after the request.
void ServeSyncSocket(const Exchange& exchange, std::string received);

}  // namespace curvecast::http
