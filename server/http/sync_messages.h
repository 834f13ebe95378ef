#pragma once

// The bytes of the messages in sync.proto.

#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/server/api/server_limits.h"
#include "curvecast/v1/sync.pb.h"

namespace curvecast::http {

// What must be known of a SyncRequest before it may be parsed: who asks, and for which call.
struct SyncEnvelope {
  // Within the bytes that were given.
  std::string_view token;
  bool is_watch = false;
};

// Takes no memory. Fails with kInvalidArgument unless the bytes look like a request with a call.
[[nodiscard]] Result<SyncEnvelope> ReadEnvelope(std::string_view bytes);

// Weighs the request and reports that to the thread's meter, and then parses it.
[[nodiscard]] Result<v1::SyncRequest> ParseSyncRequest(std::string_view bytes,
                                                       const ServerLimits& limits);

// Each gives a SyncResponse, still to be sealed.
[[nodiscard]] std::string EncodeWatchPiece(const v1::WatchResponse& piece);
[[nodiscard]] std::string EncodeProblem(const Error& error);

}  // namespace curvecast::http
