#include "curvecast/client/formats/text/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "curvecast/client/formats/text/transcode.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

std::string AsUtf8(std::string_view bytes) {
  return IsUtf8(bytes) ? std::string(bytes) : ToUtf8(bytes, "ISO-8859-1").text;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpaces[] = {" ", "\t", "\n", "\u00A0", "\u200B", "\u202F", kUtf8Mark};
  const auto is_visible = [](char c) { return c > ' ' && c < 0x7F; };
  size_t before = 0;
  while (!text.empty() && text.size() != before) {
    if (is_visible(text.front()) && is_visible(text.back())) break;
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string Printable(std::string_view utf8) {
  std::string text;
  for (size_t i = 0; i < utf8.size(); ++i) {
    // U+0080 to U+009F are controls too. Each is 0xC2 and then its own number.
    const bool is_c1 = utf8[i] == '\xC2' && i + 1 < utf8.size() && (utf8[i + 1] & 0xE0) == 0x80;
    if (is_c1) ++i;
    const int code = static_cast<unsigned char>(utf8[i]);
    if (is_c1 || code < 0x20 || code == 0x7F) {
      text += code == '\n' ? "\\n" : fmt::format("\\u{:04x}", code);
    } else {
      text += utf8[i];
    }
  }
  return text;
}

std::string JsonString(std::string_view utf8) {
  std::string json = "\"";
  for (const char byte : utf8) {
    if (byte == '"' || byte == '\\') json += '\\';
    json += byte;
  }
  return Printable(json + '"');
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::optional<double> ParseDecimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) text += separator;
    text += parts[i];
  }
  return text;
}

}  // namespace curvecast
