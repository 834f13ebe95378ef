#include "curvecast/server/http/status.h"

#include <nlohmann/json.hpp>

namespace curvecast::http {
namespace {

struct Meaning {
  std::string_view name;
  int status;
};

Meaning MeaningOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::kCancelled:
      return {"CANCELLED", 499};
    case ErrorCode::kInvalidArgument:
      return {"INVALID_ARGUMENT", 400};
    case ErrorCode::kDeadlineExceeded:
      return {"DEADLINE_EXCEEDED", 504};
    case ErrorCode::kNotFound:
      return {"NOT_FOUND", 404};
    case ErrorCode::kAlreadyExists:
      return {"ALREADY_EXISTS", 409};
    case ErrorCode::kPermissionDenied:
      return {"PERMISSION_DENIED", 403};
    case ErrorCode::kResourceExhausted:
      return {"RESOURCE_EXHAUSTED", 429};
    case ErrorCode::kFailedPrecondition:
      return {"FAILED_PRECONDITION", 400};
    case ErrorCode::kAborted:
      return {"ABORTED", 409};
    case ErrorCode::kOutOfRange:
      return {"OUT_OF_RANGE", 400};
    case ErrorCode::kUnimplemented:
      return {"UNIMPLEMENTED", 501};
    case ErrorCode::kInternal:
      return {"INTERNAL", 500};
    case ErrorCode::kUnavailable:
      return {"UNAVAILABLE", 503};
    case ErrorCode::kDataLoss:
      return {"DATA_LOSS", 500};
    case ErrorCode::kUnauthenticated:
      return {"UNAUTHENTICATED", 401};
    case ErrorCode::kUnknown:
      break;
  }
  return {"UNKNOWN", 500};
}

}  // namespace

int StatusFor(ErrorCode code) { return MeaningOf(code).status; }

std::string_view ReasonFor(int status) {
  static constexpr Meaning kReasons[] = {{"OK", 200},
                                         {"No Content", 204},
                                         {"Not Modified", 304},
                                         {"Bad Request", 400},
                                         {"Unauthorized", 401},
                                         {"Forbidden", 403},
                                         {"Not Found", 404},
                                         {"Method Not Allowed", 405},
                                         {"Request Timeout", 408},
                                         {"Conflict", 409},
                                         {"Content Too Large", 413},
                                         {"Unsupported Media Type", 415},
                                         {"Too Many Requests", 429},
                                         {"Request Header Fields Too Large", 431},
                                         {"Client Closed Request", 499},
                                         {"Not Implemented", 501},
                                         {"Service Unavailable", 503},
                                         {"Gateway Timeout", 504}};
  for (const Meaning& reason : kReasons) {
    if (reason.status == status) return reason.name;
  }
  return "Internal Server Error";
}

std::string ErrorJson(const Error& error) {
  constexpr size_t kMaxMessageBytes = 4'096;
  const nlohmann::json message = error.message.substr(0, kMaxMessageBytes);
  return fmt::format(R"({{"error":{{"code":{},"status":"{}","message":{}}}}})",
                     static_cast<int>(error.code), MeaningOf(error.code).name,
                     message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace curvecast::http
