#include "curvecast/client/formats/text/transcode.h"

#include <iconv.h>

#include <cstdint>

namespace curvecast {

Transcoded ToUtf8(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return {};
  // No encoding that is read here grows by more.
  std::string text(2 * bytes.size(), '\0');
  // iconv does not write to its input.
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return {std::move(text), in_left == 0};
}

}  // namespace curvecast
