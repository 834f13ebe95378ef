#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace curvecast {

struct JsonToken {
  enum class Kind {
    kMark,    // One of { } [ ] : and the comma.
    kString,  // `text` has its escapes resolved.
    kWord,    // Anything bare, such as a number, true or null.
    kBroken,  // `text` says what is wrong.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string text;
  int line = 1;

  [[nodiscard]] bool Is(char mark) const { return kind == Kind::kMark && text[0] == mark; }
  [[nodiscard]] bool IsWord(std::string_view word) const {
    return kind == Kind::kWord && text == word;
  }
};

// Cuts JSON into tokens that know their line, skipping // and /* */ comments. It refers to the
// text, which must outlive it. A copy is a bookmark.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : rest_(text) { Advance(); }

  [[nodiscard]] const JsonToken& token() const { return token_; }
  void Advance();

  // The first token of the value of `key` in the object that starts here, if there is one before
  // the object ends or the text breaks off.
  [[nodiscard]] std::optional<JsonToken> FindMember(std::string_view key) const;

 private:
  void SkipSpace();
  void ScanString();
  [[nodiscard]] bool ScanEscapes();

  std::string_view rest_;
  int line_ = 1;
  JsonToken token_;
};

}  // namespace curvecast
