#include "curvecast/client/formats/json/json_scanner.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Kind = JsonToken::Kind;

bool IsMark(char c) { return c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}'; }
bool IsSpace(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
bool EndsWord(char c) { return IsMark(c) || IsSpace(c) || c == '"' || c == '/'; }

}  // namespace

void JsonScanner::SkipSpace() {
  while (!rest_.empty()) {
    size_t size = 1;
    if (rest_.starts_with("//")) {
      size = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      size = rest_.find("*/", 2);
      if (size == std::string_view::npos) return;
      size += 2;
    } else if (rest_.starts_with("\u00A0")) {
      size = 2;  // Text copied from a web page is indented with no-break spaces.
    } else if (!IsSpace(rest_[0])) {
      return;
    }
    line_ += static_cast<int>(std::count(rest_.begin(), rest_.begin() + size, '\n'));
    rest_.remove_prefix(size);
  }
}

void JsonScanner::Advance() {
  SkipSpace();
  token_.text.clear();
  if (rest_.empty()) {
    // The end keeps the line of the last token, which is where the text was cut.
    token_.kind = Kind::kEnd;
    return;
  }
  token_.line = line_;
  if (rest_[0] == '"') return ScanString();
  if (rest_.starts_with("/*")) {
    token_ = {Kind::kBroken, "this comment is never closed", line_};
    return;
  }
  token_.kind = IsMark(rest_[0]) ? Kind::kMark : Kind::kWord;
  size_t size = 1;
  while (token_.kind == Kind::kWord && size < rest_.size() && !EndsWord(rest_[size])) ++size;
  token_.text = rest_.substr(0, size);
  rest_.remove_prefix(size);
}

void JsonScanner::ScanString() {
  const auto fail = [this](std::string_view problem) {
    token_ = {Kind::kBroken, fmt::format("the text {} {}", Quoted(token_.text), problem), line_};
  };
  token_.kind = Kind::kString;
  rest_.remove_prefix(1);
  while (!rest_.starts_with('"')) {
    if (rest_.empty() || rest_[0] == '\n') return fail("has no closing quote");
    if (rest_[0] != '\\') {
      token_.text += rest_[0];
      rest_.remove_prefix(1);
    } else if (!ScanEscapes()) {
      return fail(R"(goes on with a bad escape; write a backslash as \\)");
    }
  }
  rest_.remove_prefix(1);
  if (!IsUtf8(token_.text)) fail("is not UTF-8");
}

// Takes all that are in a row, since two may make one character.
bool JsonScanner::ScanEscapes() {
  size_t size = 0;
  while (size < rest_.size() && rest_[size] == '\\') {
    size = std::min(size + (rest_.substr(size).starts_with("\\u") ? 6 : 2), rest_.size());
  }
  const auto text = nlohmann::json::parse(fmt::format("\"{}\"", rest_.substr(0, size)), nullptr,
                                          /*allow_exceptions=*/false);
  if (!text.is_string()) return false;
  token_.text += text.get_ref<const std::string&>();
  rest_.remove_prefix(size);
  return true;
}

std::optional<JsonToken> JsonScanner::FindMember(std::string_view key) const {
  JsonScanner scanner = *this;
  const JsonToken& token = scanner.token();
  size_t depth = 0;
  if (!token.Is('{')) return std::nullopt;
  do {
    if (token.Is('{') || token.Is('[')) ++depth;
    if (token.Is('}') || token.Is(']')) --depth;
    const bool matches = depth == 1 && token.kind == Kind::kString && token.text == key;
    scanner.Advance();
    if (matches && token.Is(':')) {
      scanner.Advance();
      return token;
    }
  } while (depth > 0 && token.kind != Kind::kEnd && token.kind != Kind::kBroken);
  return std::nullopt;
}

}  // namespace curvecast
