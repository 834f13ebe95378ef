#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {

// Where the next page of a listing starts. Its text is "REVISION:LAST NAME".
struct PageToken {
  uint64_t revision = 0;
  std::string_view after;

  // The result points into `text`.
  [[nodiscard]] static Result<PageToken> Read(std::string_view text) {
    PageToken token;
    const char* end = text.data() + text.size();
    const auto [colon, error] = std::from_chars(text.data(), end, token.revision);
    if (error != std::errc() || colon == end || *colon != ':') {
      return InvalidArgument("page_token: must come from an earlier reply, got {}", Quoted(text));
    }
    token.after = text.substr(colon + 1 - text.data());
    return token;
  }

  [[nodiscard]] std::string Text() const { return fmt::format("{}:{}", revision, after); }
};

}  // namespace curvecast
