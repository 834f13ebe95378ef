#include "curvecast/client/formats/decode_text.h"

#include <algorithm>

#include "curvecast/client/formats/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using namespace std::string_view_literals;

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

}  // namespace curvecast
