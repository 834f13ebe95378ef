#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace curvecast::http {

// All of a request but its body.
struct Request {
  std::string method;
  // The target before and after its "?", as sent.
  std::string path;
  std::string query;
  // By name in lower case. The values of a repeated header are joined by commas.
  std::map<std::string, std::string, std::less<>> headers;
  bool is_http_1_0 = false;
  bool is_tls = false;
  bool keep_alive = false;

  [[nodiscard]] std::optional<std::string_view> Header(std::string_view name) const {
    const auto found = headers.find(name);
    if (found == headers.end()) return std::nullopt;
    return found->second;
  }
};

// With its ASCII letters in lower case.
[[nodiscard]] inline std::string Lowered(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

}  // namespace curvecast::http
