#pragma once

#include "curvecast/server/http/reply.h"

namespace curvecast::http {

// Answers a GET that should open a WebSocket: with 101, or with a refusal that says what it lacks.
// True if the connection is a WebSocket from here on. No extension or subprotocol is taken up.
[[nodiscard]] bool AcceptWebSocket(const Request& request, bool has_body, Reply& reply);

}  // namespace curvecast::http
