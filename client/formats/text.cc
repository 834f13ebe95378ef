#include "curvecast/client/formats/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "curvecast/core/world/name.h"

namespace curvecast {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct Encoding {
  size_t unit_size = 1;
  bool big_endian = false;
};

Encoding EncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, true};
  // With no mark, UTF-16 shows in the zero half of each ASCII character.
  const size_t units = std::min<size_t>(bytes.size() / 2, 200);
  size_t little = 0;
  size_t big = 0;
  for (size_t i = 0; i < units; ++i) {
    little += bytes[2 * i] != 0 && bytes[2 * i + 1] == 0 ? 1 : 0;
    big += bytes[2 * i] == 0 && bytes[2 * i + 1] != 0 ? 1 : 0;
  }
  if (4 * std::max(little, big) > 3 * units) return {2, big > little};
  return {};
}

size_t LineAtEnd(std::string_view text) { return 1 + std::count(text.begin(), text.end(), '\n'); }

Result<std::string> FromWideUnits(std::string_view bytes, Encoding encoding) {
  const size_t size = encoding.unit_size;
  const auto take_unit = [&] {
    char32_t unit = 0;
    for (size_t i = 0; i < size; ++i) {
      unit = unit << 8U | static_cast<unsigned char>(bytes[encoding.big_endian ? i : size - 1 - i]);
    }
    bytes.remove_prefix(size);
    return unit;
  };
  std::string text;
  while (!bytes.empty()) {
    std::optional<char32_t> code;
    if (bytes.size() >= size) code = take_unit();
    if (code && IsSurrogate(*code)) {
      code = bytes.size() >= size ? JoinSurrogates(*code, take_unit()) : std::nullopt;
    }
    if (!code || *code > 0x10FFFF) {
      return InvalidArgument("line {}: this UTF-{} text is damaged or cut short; save it again",
                             LineAtEnd(text), 8 * size);
    }
    AppendUtf8(*code, text);
  }
  return text;
}

std::string WithUnixLineEnds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') result += c == '\r' ? '\n' : c;
    previous = c;
  }
  return result;
}

std::string_view WithoutFence(std::string_view text) {
  const std::string_view trimmed = Trim(text);
  const size_t first_end = trimmed.find('\n');
  if (!trimmed.starts_with("```") || !trimmed.ends_with("\n```")) return text;
  // Blank lines above the fence would shift the line numbers.
  if (trimmed.data() != text.data()) return text;
  return trimmed.substr(first_end, trimmed.size() - 3 - first_end);
}

}  // namespace

Result<std::string> DecodeText(std::string_view bytes, std::vector<std::string>& notes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return InvalidArgument("this is a workbook or an archive, not text; save the sheet as CSV");
  }
  const Encoding encoding = EncodingOf(bytes);
  Result<std::string> wide;
  if (encoding.unit_size > 1) {
    wide = FromWideUnits(bytes, encoding);
    if (!wide) return wide;
    bytes = *wide;
  }
  while (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  // DOS ends a file with Ctrl-Z.
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);

  const std::string lines = WithUnixLineEnds(bytes);
  std::string_view rest = WithoutFence(lines);
  if (const size_t zero = rest.find('\0'); zero != std::string_view::npos) {
    return InvalidArgument("line {}: a zero byte, so this is binary data and not text",
                           LineAtEnd(rest.substr(0, zero)));
  }
  if (IsUtf8(rest)) return std::string(rest);

  // Line by line, since a file that two editors have touched may hold both encodings.
  std::string text;
  bool noted = false;
  while (!rest.empty()) {
    const std::string_view line = TakeLine(rest);
    if (!noted && !IsUtf8(line)) {
      notes.push_back(fmt::format("line {}: not UTF-8, so read as Windows-1252", LineAtEnd(text)));
      noted = true;
    }
    text += AsUtf8(line) + '\n';
  }
  return text;
}

std::string AsUtf8(std::string_view bytes) {
  if (IsUtf8(bytes)) return std::string(bytes);
  // Windows-1252 differs from Latin-1 only in the bytes 0x80 to 0x9F.
  constexpr std::u32string_view kFrom0x80 =
      U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kFrom0x80.size() == 32);
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte, text);
  }
  return text;
}

void AppendUtf8(char32_t code, std::string& text) {
  constexpr unsigned kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[tail] | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

std::optional<char32_t> JoinSurrogates(char32_t high, char32_t low) {
  if (high < 0xD800 || high >= 0xDC00 || low < 0xDC00 || low >= 0xE000) return std::nullopt;
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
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

}  // namespace curvecast
