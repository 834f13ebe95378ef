#include "curvecast/client/formats/import/svg/css_selector.h"

#include <algorithm>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr size_t kLongestSelector = 500;
constexpr std::string_view kCombinators = " \t\n>+~";

std::string TakeIdentifier(std::string_view& text) {
  const size_t size = std::min(text.find_first_of(" \t\n>+~.#[]:()=^$*|\\\"'"), text.size());
  std::string word(text.substr(0, size));
  text.remove_prefix(size);
  return word;
}

// What is before `closer`, which is taken too.
std::optional<std::string_view> TakeUpTo(char closer, std::string_view& text) {
  const size_t end = text.find(closer);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = Trim(text.substr(0, end));
  text.remove_prefix(end + 1);
  return inside;
}

pugi::xml_node SiblingElement(pugi::xml_node node, bool is_next) {
  do {
    node = is_next ? node.next_sibling() : node.previous_sibling();
  } while (!node.empty() && node.type() != pugi::node_element);
  return node;
}

}  // namespace

std::string_view Unquoted(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::optional<CssSelector::Test> CssSelector::TakeTest(std::string_view& text) {
  const char mark = text[0];
  if (std::string_view("#.[:").find(mark) != std::string_view::npos) text.remove_prefix(1);
  const std::string word = TakeIdentifier(text);
  if (word.empty()) return std::nullopt;
  if (mark == '#') return Test{'=', "id", word};
  if (mark == '.') return Test{'~', "class", word};
  if (mark == '[') {
    const std::optional<std::string_view> rest = TakeUpTo(']', text);
    if (!rest) return std::nullopt;
    if (rest->empty()) return Test{' ', word};
    const size_t equals = rest->find('=');
    if (equals > 1 || rest->find_first_of("=~^$*") != 0) return std::nullopt;
    return Test{rest->front(), word, std::string(Unquoted(Trim(rest->substr(equals + 1))))};
  }
  if (mark != ':') return Test{'t', word};
  if (word == "root") return Test{'r'};
  if (word == "first-child") return Test{.kind = '>', .place = 1};
  if (word == "last-child") return Test{.kind = '<', .place = 1};
  if (word != "nth-child" || !text.starts_with('(')) return std::nullopt;
  text.remove_prefix(1);
  const double place = ParseDecimal(TakeUpTo(')', text).value_or("")).value_or(0);
  if (place < 1 || place > 10'000) return std::nullopt;
  return Test{.kind = '>', .place = static_cast<int>(place)};
}

std::optional<CssSelector> CssSelector::Parse(std::string_view text) {
  text = Trim(text);
  if (text.empty() || text.size() > kLongestSelector) return std::nullopt;
  CssSelector selector;
  selector.compounds_.emplace_back();
  while (!text.empty()) {
    if (const size_t gap = text.find_first_not_of(kCombinators); gap > 0) {
      const std::string_view sign = Trim(text.substr(0, gap));
      if (gap == std::string_view::npos || sign.size() > 1) return std::nullopt;
      selector.compounds_.push_back({sign.empty() ? ' ' : sign[0]});
      text.remove_prefix(gap);
    } else if (text[0] == '*') {
      text.remove_prefix(1);
    } else {
      const bool is_id = text[0] == '#';
      std::optional<Test> test = TakeTest(text);
      if (!test) return std::nullopt;
      selector.specificity_ += is_id ? 1'000'000 : test->kind == 't' ? 1 : 1000;
      selector.compounds_.back().tests.push_back(std::move(*test));
    }
  }
  return selector;
}

bool CssSelector::Passes(const Test& test, pugi::xml_node node) {
  if (test.kind == 'r') return node.parent().type() == pugi::node_document;
  if (test.kind == 't') {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1) == test.name;
  }
  if (test.kind == '>' || test.kind == '<') {
    int place = 0;
    for (; !node.empty() && place <= test.place; ++place) {
      node = SiblingElement(node, test.kind == '<');
    }
    return place == test.place;
  }
  const pugi::xml_attribute attribute = node.attribute(test.name.c_str());
  if (attribute.empty()) return false;
  const std::string_view value = attribute.value();
  switch (test.kind) {
    case '=':
      return value == test.value;
    case '~':
      return fmt::format(" {} ", value).find(' ' + test.value + ' ') != std::string::npos;
    case '^':
      return value.starts_with(test.value);
    case '$':
      return value.ends_with(test.value);
    default:
      return value.find(test.value) != std::string_view::npos;
  }
}

bool CssSelector::MatchesUpTo(size_t last, pugi::xml_node node, size_t& work,
                              size_t most_work) const {
  const Compound& compound = compounds_[last];
  const auto passes = [&](const Test& test) { return Passes(test, node); };
  if (++work > most_work || !std::all_of(compound.tests.begin(), compound.tests.end(), passes)) {
    return false;
  }
  if (last == 0) return true;
  const bool goes_up = compound.combinator == ' ' || compound.combinator == '>';
  const bool goes_on = compound.combinator == ' ' || compound.combinator == '~';
  do {
    node = goes_up ? node.parent() : SiblingElement(node, false);
    if (node.type() != pugi::node_element) return false;
    if (MatchesUpTo(last - 1, node, work, most_work)) return true;
  } while (goes_on && work <= most_work);
  return false;
}

bool CssSelector::Matches(pugi::xml_node node, size_t& work, size_t most_work) const {
  return MatchesUpTo(compounds_.size() - 1, node, work, most_work);
}

}  // namespace curvecast
