#include "curvecast/client/formats/json/json_tokens.h"

#include <rapidjson/reader.h>

#include <algorithm>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Kind = JsonToken::Kind;

// Takes RapidJSON's events.
class TokenCollector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TokenCollector> {
 public:
  TokenCollector(std::string_view text, rapidjson::InsituStringStream& stream,
                 std::vector<JsonToken>& tokens)
      : text_(text), stream_(stream), tokens_(tokens) {}

  bool Null() { return Add(Kind::kWord, "null"); }
  bool Bool(bool value) { return Add(Kind::kWord, value ? "true" : "false"); }
  bool RawNumber(const char* text, size_t size, bool /*copy*/) {
    return Add(Kind::kWord, {text, size});
  }
  bool String(const char* text, size_t size, bool /*copy*/) {
    if (IsUtf8({text, size})) return Add(Kind::kString, {text, size});
    refusal_ = fmt::format("the text {} is not UTF-8", Quoted({text, size}));
    return false;
  }
  bool StartObject() { return Open("{"); }
  bool StartArray() { return Open("["); }
  bool EndObject(size_t /*count*/) { return Close("}"); }
  bool EndArray(size_t /*count*/) { return Close("]"); }

  // Why it stopped the reader, if it did.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  // `offset` must not be before that of an earlier call.
  int LineAt(size_t offset) {
    for (; counted_ < offset; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

 private:
  bool Add(Kind kind, std::string_view text) {
    tokens_.push_back({kind, LineAt(stream_.Tell()), text});
    return true;
  }
  bool Open(std::string_view mark) {
    constexpr int kMostDepth = 256;
    if (++depth_ <= kMostDepth) return Add(Kind::kMark, mark);
    refusal_ = fmt::format("nested more than {} levels deep", kMostDepth);
    return false;
  }
  bool Close(std::string_view mark) {
    --depth_;
    return Add(Kind::kMark, mark);
  }

  std::string_view text_;
  rapidjson::InsituStringStream& stream_;
  std::vector<JsonToken>& tokens_;
  std::string refusal_;
  size_t counted_ = 0;
  int line_ = 1;
  int depth_ = 0;
};

// What stands at `offset`, for a message.
std::string WordAround(std::string_view text, size_t offset) {
  constexpr std::string_view kBounds = "{}[]:,\" \t\r\n";
  if (offset == text.size()) return "the end of the text";
  if (text.substr(offset).starts_with("\u00A0")) return "a no-break space; use plain spaces";
  const size_t begin = offset == 0 ? 0 : text.find_last_of(kBounds, offset - 1) + 1;
  const size_t end = text.find_first_of(kBounds, std::max(offset, begin + 1));
  return Quoted(text.substr(begin, end - begin));
}

std::string DescribeFault(rapidjson::ParseErrorCode code, std::string_view text, size_t offset) {
  const auto expected = [&](std::string_view what) {
    return fmt::format("expected {}, got {}", what, WordAround(text, offset));
  };
  const char next = offset < text.size() ? text[offset] : '\n';
  switch (code) {
    case rapidjson::kParseErrorNone:  // It took a zero byte for the end.
    case rapidjson::kParseErrorDocumentRootNotSingular:
      return expected("the end of the text");
    case rapidjson::kParseErrorObjectMissName:
      return expected("a name in double quotes");
    case rapidjson::kParseErrorObjectMissColon:
      return expected("a colon");
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket:
      return expected(R"(a comma or "}")");
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket:
      return expected(R"(a comma or "]")");
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
    case rapidjson::kParseErrorStringEscapeInvalid:
    case rapidjson::kParseErrorStringMissQuotationMark:
      if (next == '\\') return R"(a text has a bad escape; write a backslash as \\)";
      if (next == '\n' || next == '\r') return "a text has no closing quote";
      return R"(a text holds a control character; write a tab as \t)";
    case rapidjson::kParseErrorUnspecificSyntaxError:
      return offset == text.size() ? "a comment is never closed" : expected("// or /*");
    default:
      return expected("a finite number such as 0.5, text in double quotes, or another value");
  }
}

std::vector<const JsonToken*> TokensInside(const JsonToken* open) {
  std::vector<const JsonToken*> inside;
  int depth = 0;
  for (const JsonToken* token = open + 1; !token->IsLast(); ++token) {
    const bool closes = token->Is('}') || token->Is(']');
    if (depth == 0 && closes) break;
    if (depth == 0) inside.push_back(token);
    if (token->kind == Kind::kMark) depth += closes ? -1 : 1;
  }
  return inside;
}

}  // namespace

JsonTokens::JsonTokens(std::string_view text) : buffer_(text) {
  // Numbers stay text, so that each is read as its field's type, and to the last bit.
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  rapidjson::InsituStringStream stream(buffer_.data());
  TokenCollector collector(text, stream, tokens_);
  const rapidjson::ParseResult read = rapidjson::Reader().Parse<kFlags>(stream, collector);
  const size_t offset = std::min(read.IsError() ? read.Offset() : stream.Tell(), text.size());
  const bool is_at_end = offset == text.size();
  // A text that was cut is reported at its last word, and not after the blank lines below that.
  const int line = collector.LineAt(is_at_end ? text.find_last_not_of(" \t\r\n") + 1 : offset);
  if (read.IsError() || !is_at_end) {
    fault_ = collector.refusal();
    if (fault_.empty()) fault_ = DescribeFault(read.Code(), text, offset);
  }
  tokens_.push_back({fault_.empty() ? Kind::kEnd : Kind::kBroken, line, fault_});
}

std::vector<const JsonToken*> JsonItems(const JsonToken* list) {
  return list->Is('[') ? TokensInside(list) : std::vector<const JsonToken*>();
}

std::vector<JsonMember> JsonMembersOf(const JsonToken* object) {
  std::vector<JsonMember> members;
  if (!object->Is('{')) return members;
  const std::vector<const JsonToken*> inside = TokensInside(object);
  for (size_t i = 0; i < inside.size(); i += 2) members.push_back({inside[i]->text, inside[i] + 1});
  return members;
}

const JsonToken* FindJsonMember(const JsonToken* object, std::string_view key) {
  for (const JsonMember& member : JsonMembersOf(object)) {
    if (member.key == key) return member.value;
  }
  return nullptr;
}

bool OpensAsJsonObject(const JsonTokens& text) {
  return text.first()[text.first()->Is('[') ? 1 : 0].Is('{');
}

}  // namespace curvecast
