#pragma once

#include <stop_token>

#include "curvecast/core/result.h"

namespace curvecast {

// What long work returns once it finds that its `std::stop_token` has been asked to stop.
[[nodiscard]] inline Failure Stopped() {
  return Fail(ErrorCode::kCancelled, "the call was cancelled");
}

}  // namespace curvecast
