#pragma once

#include <string>
#include <string_view>

namespace curvecast {

struct Transcoded {
  // UTF-8, up to the first bytes that are not of the encoding.
  std::string text;
  bool is_whole = false;
};

// `encoding` is a name that iconv knows.
[[nodiscard]] Transcoded ToUtf8(std::string_view bytes, const char* encoding);

}  // namespace curvecast
