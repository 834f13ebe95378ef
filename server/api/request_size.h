#pragma once

#include "curvecast/server/api/server_limits.h"

namespace google::protobuf {
class Message;
}

namespace curvecast {

// Fails with kResourceExhausted if a request of any call holds too many assets, or one that is too
// large. It only counts, so it compiles and copies nothing.
[[nodiscard]] Result<> CheckRequestSize(const google::protobuf::Message& request,
                                        const ServerLimits& limits);

}  // namespace curvecast
