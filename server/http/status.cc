#include "curvecast/server/http/status.h"

#include <nlohmann/json.hpp>

#include "curvecast/server/api/code_names.h"

namespace curvecast::http {
namespace {

std::string MessageInJson(const Error& error) {
  constexpr size_t kMaxMessageBytes = 4'096;
  const nlohmann::json message = error.message.substr(0, kMaxMessageBytes);
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

int StatusFor(ErrorCode code) {
  // In the order of kCodeNames, as Google's APIs map them.
  constexpr std::array<int, kCodeNames.size()> kStatuses = {
      200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401};
  return kStatuses.at(static_cast<size_t>(code));
}

std::string_view ReasonFor(int status) {
  struct Reason {
    std::string_view name;
    int status;
  };
  static constexpr Reason kReasons[] = {{"Switching Protocols", 101},
                                        {"OK", 200},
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
                                        {"Upgrade Required", 426},
                                        {"Too Many Requests", 429},
                                        {"Request Header Fields Too Large", 431},
                                        {"Client Closed Request", 499},
                                        {"Not Implemented", 501},
                                        {"Service Unavailable", 503},
                                        {"Gateway Timeout", 504}};
  for (const Reason& reason : kReasons) {
    if (reason.status == status) return reason.name;
  }
  return "Internal Server Error";
}

std::string ErrorJson(const Error& error) {
  return fmt::format(R"({{"error":{{"code":{},"status":"{}","message":{}}}}})",
                     static_cast<int>(error.code), kCodeNames.at(static_cast<size_t>(error.code)),
                     MessageInJson(error));
}

std::string MessageInUtf8(const Error& error) {
  return nlohmann::json::parse(MessageInJson(error)).get<std::string>();
}

}  // namespace curvecast::http
