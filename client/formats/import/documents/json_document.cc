#include "curvecast/client/formats/import/documents/json_document.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/json/json_scanner.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Kind = JsonToken::Kind;

constexpr int kMostDepth = 256;

Failure Unexpected(const JsonToken& token, std::string_view wanted) {
  if (token.kind == Kind::kBroken) return InvalidArgument("line {}: {}", token.line, token.text);
  return InvalidArgument("line {}: expected {}, got {}", token.line, wanted,
                         token.kind == Kind::kEnd ? "the end of the file" : Quoted(token.text));
}

Result<JsonDocument> ValueOfToken(const JsonToken& token) {
  if (token.kind == Kind::kString) return JsonDocument(token.text);
  if (token.kind != Kind::kWord) return Unexpected(token, "a value");
  if (token.text == "null") return JsonDocument();
  if (token.text == "true" || token.text == "false") return JsonDocument(token.text == "true");
  int64_t whole = 0;
  const char* end = token.text.data() + token.text.size();
  const std::from_chars_result parsed = std::from_chars(token.text.data(), end, whole);
  if (parsed.ec == std::errc() && parsed.ptr == end) {
    return whole < 0 ? JsonDocument(whole) : JsonDocument(static_cast<uint64_t>(whole));
  }
  if (const std::optional<double> number = ParseDecimal(token.text)) return JsonDocument(*number);
  return Unexpected(token, "a finite number, or text in quotes");
}

Result<JsonDocument> ParseValue(JsonScanner& scanner, int depth) {
  const JsonToken& token = scanner.token();
  const bool is_object = token.Is('{');
  if (!is_object && !token.Is('[')) {
    Result<JsonDocument> value = ValueOfToken(token);
    scanner.Advance();
    return value;
  }
  if (depth == kMostDepth) {
    return InvalidArgument("line {}: nested more than {} levels deep", token.line, kMostDepth);
  }
  const char closer = is_object ? '}' : ']';
  JsonDocument::array_t values;
  for (scanner.Advance(); !token.Is(closer);) {
    if (is_object) {
      if (token.kind != Kind::kString) return Unexpected(token, "a key in quotes");
      values.emplace_back(token.text);
      scanner.Advance();
      if (!token.Is(':')) return Unexpected(token, "a colon");
      scanner.Advance();
    }
    Result<JsonDocument> value = ParseValue(scanner, depth + 1);
    if (!value) return value;
    values.push_back(std::move(*value));
    if (token.Is(closer)) break;
    if (!token.Is(',')) return Unexpected(token, fmt::format("a comma or {}", closer));
    scanner.Advance();
  }
  scanner.Advance();
  return is_object ? ObjectOfPairs(std::move(values)) : JsonDocument(std::move(values));
}

}  // namespace

Result<JsonDocument> ParseJson(std::string_view text) {
  JsonScanner scanner(text);
  Result<JsonDocument> document = ParseValue(scanner, 0);
  if (!document || scanner.token().kind == Kind::kEnd) return document;
  return Unexpected(scanner.token(), "the end of the file");
}

JsonDocument ObjectOfPairs(std::vector<JsonDocument> items) {
  // Appending, unlike inserting, takes no search and loses no repeated key.
  JsonDocument::object_t members;
  members.reserve(items.size() / 2);
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    members.emplace_back(items[i].is_string() ? items[i].get<std::string>() : "",
                         std::move(items[i + 1]));
  }
  return members;
}

const JsonDocument& MemberOf(const JsonDocument& object, std::string_view key) {
  static const JsonDocument kNull;
  if (!object.is_object()) return kNull;
  for (const auto& [name, value] : object.get_ref<const JsonDocument::object_t&>()) {
    if (name == key) return value;
  }
  return kNull;
}

}  // namespace curvecast
