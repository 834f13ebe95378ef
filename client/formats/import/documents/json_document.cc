#include "curvecast/client/formats/import/documents/json_document.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/json/json_tokens.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Kind = JsonToken::Kind;

Result<JsonDocument> ValueOfToken(const JsonToken& token) {
  if (token.kind == Kind::kString) return JsonDocument(token.text);
  if (token.text == "null") return JsonDocument();
  if (token.text == "true" || token.text == "false") return JsonDocument(token.text == "true");
  int64_t whole = 0;
  const char* end = token.text.data() + token.text.size();
  const std::from_chars_result parsed = std::from_chars(token.text.data(), end, whole);
  if (parsed.ec == std::errc() && parsed.ptr == end) {
    return whole < 0 ? JsonDocument(whole) : JsonDocument(static_cast<uint64_t>(whole));
  }
  if (const std::optional<double> number = ParseDecimal(token.text)) return JsonDocument(*number);
  return InvalidArgument("line {}: expected a finite number, got {}", token.line,
                         Quoted(token.text));
}

// Leaves `token` after the value.
Result<JsonDocument> TakeValue(const JsonToken*& token) {
  const JsonToken& first = *token++;
  if (first.kind != Kind::kMark) return ValueOfToken(first);
  JsonDocument::array_t values;
  while (!token->Is('}') && !token->Is(']')) {
    Result<JsonDocument> value = TakeValue(token);
    if (!value) return value;
    values.push_back(std::move(*value));
  }
  ++token;
  return first.Is('{') ? ObjectOfPairs(std::move(values)) : JsonDocument(std::move(values));
}

}  // namespace

Result<JsonDocument> ParseJson(std::string_view text) {
  const JsonTokens tokens(text);
  if (const JsonToken& last = tokens.last(); last.kind == Kind::kBroken) {
    return InvalidArgument("line {}: {}", last.line, last.text);
  }
  const JsonToken* token = tokens.first();
  return TakeValue(token);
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
