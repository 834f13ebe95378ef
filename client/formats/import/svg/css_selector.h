#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

// `text` without the single or double quotes around it, if it has them.
[[nodiscard]] std::string_view Unquoted(std::string_view text);

// One CSS selector: types, ids, classes, attributes, :root, :first-child, :last-child and
// :nth-child with a number, joined by any of the four combinators.
class CssSelector {
 public:
  // Nothing if `text` is more than that.
  [[nodiscard]] static std::optional<CssSelector> Parse(std::string_view text);

  // Adds the elements that it looks at to `work`, and gives up once that passes `most_work`.
  [[nodiscard]] bool Matches(pugi::xml_node node, size_t& work, size_t most_work) const;

  // The greater wins.
  [[nodiscard]] int specificity() const { return specificity_; }

 private:
  struct Test {
    // 't' for the type, '>' and '<' for the place among its siblings from either end, 'r' for the
    // root, and otherwise how the attribute `name` is compared: ' ', '=', '~', '^', '$' or '*'.
    char kind = 't';
    std::string name;
    std::string value;
    int place = 0;
  };
  struct Compound {
    // How it is related to the one before: ' ', '>', '+' or '~'.
    char combinator = ' ';
    std::vector<Test> tests;
  };

  static std::optional<Test> TakeTest(std::string_view& text);
  static bool Passes(const Test& test, pugi::xml_node node);
  bool MatchesUpTo(size_t last, pugi::xml_node node, size_t& work, size_t most_work) const;

  std::vector<Compound> compounds_;
  int specificity_ = 0;
};

}  // namespace curvecast
