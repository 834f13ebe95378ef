#pragma once

#include <algorithm>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

// The HTTP header, or gRPC metadata, that carries "Bearer TOKEN".
inline constexpr std::string_view kAuthorizationHeader = "authorization";

// Fails unless `token` is fit to be one. The error does not repeat it.
[[nodiscard]] inline Result<> CheckToken(std::string_view token) {
  constexpr std::string_view kAllowed =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";
  if (token.size() >= 16 && token.size() <= 512 &&
      token.find_first_not_of(kAllowed) == std::string_view::npos) {
    return {};
  }
  return InvalidArgument("a token must be 16 to 512 letters, digits and -._~+/=");
}

// `text` without the white space at its ends.
[[nodiscard]] inline std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace curvecast
