#pragma once

#include "curvecast/core/result.h"

namespace curvecast {

// Whether trying again cannot help: the options, the token or the request were refused.
template <typename T>
[[nodiscard]] bool IsRefusal(const Result<T>& outcome) {
  if (outcome) return false;
  const ErrorCode code = outcome.error().code;
  return code == ErrorCode::kInvalidArgument || code == ErrorCode::kUnauthenticated ||
         code == ErrorCode::kPermissionDenied;
}

}  // namespace curvecast
