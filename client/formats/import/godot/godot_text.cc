#include "curvecast/client/formats/import/godot/godot_text.h"

#include <algorithm>
#include <cmath>

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// No key of a dictionary is one of these, since text has no zero byte.
const std::string kTypeKey("\0type", 5);
const std::string kArgumentsKey("\0arguments", 10);

// The first failure sticks and skips the rest of the text, so a caller reads on and asks once.
class GodotParser {
 public:
  explicit GodotParser(std::string_view text) : text_(text) {}

  Result<std::vector<GodotSection>> Sections() {
    std::vector<GodotSection> sections;
    while (Peek() != 0) {
      GodotSection& section = sections.emplace_back();
      section.line = line_;
      Expect('[');
      section.tag = Word();
      JsonDocument::array_t pairs;
      while (Peek() != 0 && Peek() != ']') {
        pairs.emplace_back(Word());
        Expect('=');
        pairs.push_back(Value(0));
      }
      Expect(']');
      section.attributes = ObjectOfPairs(std::exchange(pairs, {}));
      while (Peek() != 0 && Peek() != '[') {
        if (text_.substr(0, text_.find('\n')).find('=') == std::string_view::npos) {
          Refuse("a property, as in name = value");
        }
        pairs.emplace_back(Peek() == '"' ? String() : std::string(Trim(TakeUntil("="))));
        Expect('=');
        pairs.push_back(Value(0));
      }
      section.properties = ObjectOfPairs(std::move(pairs));
    }
    if (!status_) return Forward(status_);
    return sections;
  }

 private:
  static constexpr int kMostGodotDepth = 100;

  std::string_view TakeUntil(std::string_view marks) {
    const std::string_view part = text_.substr(0, text_.find_first_of(marks));
    text_.remove_prefix(part.size());
    return part;
  }

  // The next character after blanks and comments, or 0 at the end.
  char Peek() {
    while (!text_.empty()) {
      if (text_[0] == ';') {
        TakeUntil("\n");
      } else if (text_[0] == ' ' || text_[0] == '\t' || text_[0] == '\n') {
        line_ += text_[0] == '\n' ? 1 : 0;
        text_.remove_prefix(1);
      } else {
        return text_[0];
      }
    }
    return 0;
  }

  bool Take(char c) {
    if (Peek() != c) return false;
    text_.remove_prefix(1);
    return true;
  }

  void Refuse(std::string_view wanted) {
    if (status_) {
      status_ = InvalidArgument("line {}: expected {}, got {}", line_, wanted,
                                text_.empty() ? "the end of the file" : Quoted(TakeLine(text_)));
    }
    text_ = {};
  }

  void Expect(char c) {
    if (!Take(c)) Refuse(Quoted({&c, 1}));
  }

  std::string_view Word() {
    Peek();
    const std::string_view word = TakeUntil(" \t\n;,:=()[]{}\"<>");
    if (word.empty()) Refuse("a value or a name");
    return word;
  }

  std::string String() {
    Expect('"');
    std::string text;
    while (true) {
      const std::string_view plain = TakeUntil("\"\\");
      line_ += static_cast<int>(std::count(plain.begin(), plain.end(), '\n'));
      text += plain;
      if (text_.size() < 2 || text_[0] == '"') break;
      // Godot writes every character but these as it is.
      text += text_[1] == 'n' ? '\n' : text_[1] == 't' ? '\t' : text_[1];
      text_.remove_prefix(2);
    }
    Expect('"');
    return text;
  }

  // Those up to `closer`. A dictionary's, and an Object's, have colons among their commas.
  JsonDocument::array_t Items(char closer, int depth) {
    JsonDocument::array_t items;
    while (Peek() != 0 && Peek() != closer) {
      items.push_back(Value(depth + 1));
      if (!Take(',') && !Take(':')) break;
    }
    Expect(closer);
    return items;
  }

  JsonDocument Value(int depth) {
    if (depth > kMostGodotDepth) Refuse("less nesting");
    if (Take('[')) return Items(']', depth);
    if (Take('{')) return ObjectOfPairs(Items('}', depth));
    // A StringName, or a NodePath.
    if (Take('&') || Take('^') || Take('@') || Peek() == '"') return String();
    const std::string_view word = Word();
    if (const std::optional<double> number = ParseDecimal(word)) return *number;
    if (word == "true" || word == "false") return word == "true";
    if (word == "inf" || word == "-inf" || word == "inf_neg" || word == "nan" || word == "-nan") {
      return HUGE_VAL;
    }
    if (word == "null") return {};
    // As in Array[int]([1, 2]).
    const bool has_item_type = text_.starts_with('[') && Take('[');
    if (has_item_type) Items(']', depth);
    if (!text_.starts_with('(')) return std::string(word);
    Expect('(');
    JsonDocument::array_t arguments = Items(')', depth);
    if (has_item_type && arguments.size() == 1) return std::move(arguments[0]);
    JsonDocument made;
    made[kTypeKey] = word;
    made[kArgumentsKey] = std::move(arguments);
    return made;
  }

  std::string_view text_;
  int line_ = 1;
  Result<> status_;
};

}  // namespace

Result<std::vector<GodotSection>> ParseGodotText(std::string_view text) {
  return GodotParser(text).Sections();
}

std::string_view GodotTypeOf(const JsonDocument& value) { return TextOf(value, kTypeKey); }

const JsonDocument& GodotArgumentsOf(const JsonDocument& value) {
  return MemberOf(value, kArgumentsKey);
}

Result<std::vector<double>> GodotNumbers(const JsonDocument& value) {
  const bool is_made = !GodotTypeOf(value).empty();
  if (!is_made && (value.is_object() || value.is_null())) {
    return InvalidArgument("must be numbers, got {}", value.is_null() ? "nothing" : "a dictionary");
  }
  std::vector<double> numbers;
  // A plain value is a range of itself.
  for (const JsonDocument& item : is_made ? GodotArgumentsOf(value) : value) {
    if (item.is_boolean()) {
      numbers.push_back(item.get<bool>() ? 1 : 0);
    } else if (item.is_number() && std::isfinite(item.get<double>())) {
      numbers.push_back(item.get<double>());
    } else {
      return InvalidArgument("item {} must be a finite number", numbers.size());
    }
  }
  return numbers;
}

std::string GodotTextOf(const JsonDocument& value) {
  const JsonDocument& arguments = GodotArgumentsOf(value);
  const JsonDocument& plain = arguments.is_array() && !arguments.empty() ? arguments[0] : value;
  if (plain.is_number()) return fmt::format("{}", plain.get<double>());
  return plain.is_string() ? plain.get<std::string>() : "";
}

}  // namespace curvecast
