#include "curvecast/client/formats/table/column_words.h"

#include "curvecast/client/formats/text/text.h"

namespace curvecast {

bool IsIn(std::string_view list, std::string_view word) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

std::string_view LengthUnitOf(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> kUnits[] = {
      {"m", " m meter meters metre metres "},
      {"mm", " mm "},
      {"cm", " cm "},
      {"km", " km "},
      {"ft", " ft feet foot "},
      {"px", " px pixel pixels "}};
  for (const auto& [symbol, words] : kUnits) {
    if (IsIn(words, word)) return symbol;
  }
  return {};
}

std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words(1);
  bool after_lower = false;
  for (const char c : name.substr(0, 200)) {
    const bool is_upper = c >= 'A' && c <= 'Z';
    const bool is_lower = c >= 'a' && c <= 'z';
    const bool in_word = is_upper || is_lower || IsDigit(c) || (c & 0x80) != 0;
    if (!in_word || (is_upper && after_lower)) words.emplace_back();
    if (in_word) words.back() += Lower({&c, 1});
    after_lower = is_lower;
  }
  std::erase(words, "");

  std::vector<std::string> parts;
  for (const std::string& word : words) {
    size_t cut = 0;
    const auto is_qualifier = [](std::string_view part) {
      return IsIn(kPlainWords, part) || IsIn(kPathWords, part) || part == "width";
    };
    // After another word, "px" is the unit.
    const bool is_unit = !parts.empty() && !LengthUnitOf(word).empty();
    for (const std::string_view core : {"x", "y", "z", "left", "right"}) {
      if (is_unit || word.size() <= core.size()) continue;
      const size_t rest = word.size() - core.size();
      const std::string tail = word.substr(core.size());
      if (word.starts_with(core) && (is_qualifier(tail) || tail == "m")) cut = core.size();
      if (word.ends_with(core) && is_qualifier(word.substr(0, rest))) cut = rest;
    }
    if (cut > 0) parts.push_back(word.substr(0, cut));
    parts.push_back(word.substr(cut));
  }
  return parts;
}

}  // namespace curvecast
