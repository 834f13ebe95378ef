#include "curvecast/client/formats/text/decode_text.h"

#include <algorithm>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/client/formats/text/transcode.h"

namespace curvecast {
namespace {

size_t LineAtEnd(std::string_view text) { return 1 + std::count(text.begin(), text.end(), '\n'); }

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

Result<std::string> DecodeText(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return InvalidArgument("this is a workbook or an archive, not text; save the sheet as CSV");
  }
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const Transcoded decoded = ToUtf8(bytes, is_wide ? "UTF-16" : "UTF-8");
  std::string_view text = decoded.text;
  while (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  // DOS ends a file with Ctrl-Z.
  if (text.ends_with('\x1A')) text.remove_suffix(1);

  const std::string lines = WithUnixLineEnds(text);
  if (const size_t zero = lines.find('\0'); zero != std::string::npos) {
    return InvalidArgument(
        "line {}: a zero byte, so this is binary data, UTF-32, or UTF-16 with no byte-order mark; "
        "save text as UTF-8",
        LineAtEnd(std::string_view(lines).substr(0, zero)));
  }
  if (decoded.is_whole) return std::string(WithoutFence(lines));
  return InvalidArgument(
      "line {}: {}", LineAtEnd(lines),
      is_wide ? "this UTF-16 text is damaged or cut short; save it again"
              : "this text is not UTF-8, and may be in a Windows code page; save it as UTF-8, "
                "which a spreadsheet calls \"CSV UTF-8\"");
}

}  // namespace curvecast
