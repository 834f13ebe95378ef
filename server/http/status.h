#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast::http {

// The HTTP status of a call that failed, as in google/rpc/code.proto.
[[nodiscard]] int StatusFor(ErrorCode code);

// The words that follow a status, as in "Not Found".
[[nodiscard]] std::string_view ReasonFor(int status);

// {"error": {"code": 5, "status": "NOT_FOUND", "message": "..."}}, on one line. It is valid JSON
// whatever bytes the message has, and a very long message is cut short.
[[nodiscard]] std::string ErrorJson(const Error& error);

// The message as ErrorJson gives it: valid UTF-8, and not very long.
[[nodiscard]] std::string MessageInUtf8(const Error& error);

// A request that is turned down, where HTTP may have a more exact status than the error's own.
struct Refusal {
  explicit Refusal(const Failure& failure) : Refusal(StatusFor(failure.value().code), failure) {}
  Refusal(int http_status, const Failure& failure) : status(http_status), error(failure.value()) {}

  int status;
  Error error;
};

}  // namespace curvecast::http
