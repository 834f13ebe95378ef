#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

struct JsonToken {
  enum class Kind {
    kMark,    // One of { } [ and ].
    kString,  // A key or a value. `text` has its escapes resolved.
    kWord,    // A number as it was written, true, false or null.
    kBroken,  // `text` says what is wrong.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  int line = 1;
  std::string_view text;

  [[nodiscard]] bool Is(char mark) const { return kind == Kind::kMark && text[0] == mark; }
  [[nodiscard]] bool IsWord(std::string_view word) const {
    return kind == Kind::kWord && text == word;
  }
  [[nodiscard]] bool IsLast() const { return kind == Kind::kBroken || kind == Kind::kEnd; }
};

// What RapidJSON reads in a text, in order and with lines. Comments, trailing commas and repeated
// keys are allowed, and 256 levels of nesting. The tokens lie in an array, which ends with kEnd, or
// with kBroken at the first fault. In an object, keys and values take turns.
class JsonTokens {
 public:
  explicit JsonTokens(std::string_view text);
  JsonTokens(const JsonTokens&) = delete;
  JsonTokens& operator=(const JsonTokens&) = delete;

  [[nodiscard]] const JsonToken* first() const { return tokens_.data(); }
  [[nodiscard]] const JsonToken& last() const { return tokens_.back(); }

 private:
  // The tokens point into these.
  std::string buffer_;
  std::string fault_;
  std::vector<JsonToken> tokens_;
};

struct JsonMember {
  std::string_view key;
  // Its first token.
  const JsonToken* value;
};

// The first token of each item of the list that starts at `list`, up to any fault. None if that is
// not a list.
[[nodiscard]] std::vector<const JsonToken*> JsonItems(const JsonToken* list);

// The same for an object.
[[nodiscard]] std::vector<JsonMember> JsonMembersOf(const JsonToken* object);

// The first token of the value of `key` in `object`, or null.
[[nodiscard]] const JsonToken* FindJsonMember(const JsonToken* object, std::string_view key);

// Whether `text` opens as an object or a list of them does, even if it is damaged further on.
[[nodiscard]] bool OpensAsJsonObject(const JsonTokens& text);

}  // namespace curvecast
