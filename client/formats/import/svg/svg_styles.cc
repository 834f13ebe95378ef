#include "curvecast/client/formats/import/svg/svg_styles.h"

#include <algorithm>

#include "curvecast/client/formats/table/column_words.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr size_t kMostStyleWork = 50'000'000;
constexpr std::string_view kGeometryProperties =
    " transform transform-origin transform-box translate rotate scale offset offset-path d x y "
    "width height cx cy r rx ry ";

std::string WithoutComments(std::string_view text) {
  std::string plain;
  for (size_t start = 0; (start = text.find("/*")) != std::string_view::npos;) {
    plain += text.substr(0, start);
    const size_t end = text.find("*/", start + 2);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 2);
  }
  return plain.append(text);
}

// The first of `marks` outside quotes and brackets, or the size of `text`.
size_t FindOutside(std::string_view text, std::string_view marks) {
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') {
      ++i;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (depth == 0 && marks.find(c) != std::string_view::npos) {
      return i;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (depth > 0 && (c == ')' || c == ']' || c == '}')) {
      --depth;
    }
  }
  return text.size();
}

// Takes what is before the first of `marks`, and drops that mark.
std::string_view TakePart(std::string_view& text, std::string_view marks) {
  const std::string_view part = text.substr(0, FindOutside(text, marks));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return Trim(part);
}

bool MentionsAny(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return text.find(word) != std::string_view::npos;
  });
}

}  // namespace

std::vector<SvgStyles::Declaration> SvgStyles::DeclarationsOf(std::string_view text) {
  std::vector<Declaration> declarations;
  while (!text.empty()) {
    std::string_view rest = TakePart(text, ";");
    std::string property(TakePart(rest, ":"));
    if (!property.starts_with("--")) {
      property = Lower(property);
      if (property.starts_with("-webkit-transform")) property.erase(0, property.find("transform"));
      if (!IsIn(kGeometryProperties, property)) continue;
    }
    const std::string_view value = TakePart(rest, "!");
    if (!value.empty()) declarations.push_back({property, std::string(value), !rest.empty()});
  }
  return declarations;
}

bool SvgStyles::AddSheet(std::string_view text) {
  const std::string plain = WithoutComments(text);
  bool is_whole = true;
  for (std::string_view rest = plain; !rest.empty();) {
    const size_t end = FindOutside(rest, "{;");
    const bool has_block = end < rest.size() && rest[end] == '{';
    std::string_view selectors = TakePart(rest, "{;");
    std::string_view block = has_block ? TakePart(rest, "}") : "";
    if (selectors.starts_with('@')) {
      if (selectors.starts_with("@import") && !MentionsAny(selectors, {"font"})) is_whole = false;
      // The rules inside depend on a screen or on time, and a drawing here has neither.
      while (!block.empty()) {
        TakePart(block, "{");
        if (!DeclarationsOf(TakePart(block, "}")).empty()) is_whole = false;
      }
      continue;
    }
    if (FindOutside(block, "{") < block.size()) is_whole = false;
    std::vector<Declaration> declarations = DeclarationsOf(block);
    if (declarations.empty()) continue;
    blocks_.push_back(std::move(declarations));
    while (!selectors.empty()) {
      const std::string_view one = TakePart(selectors, ",");
      if (std::optional<CssSelector> selector = CssSelector::Parse(one)) {
        rules_.push_back({std::move(*selector), blocks_.size() - 1});
      } else if (!MentionsAny(one, {":hover", ":focus", ":active", ":target"})) {
        is_whole = false;
      }
    }
  }
  return is_whole;
}

const SvgStyle& SvgStyles::Cascade(pugi::xml_node node) {
  const auto [entry, is_new] = cascades_.try_emplace(node);
  SvgStyle& style = entry->second;
  if (!is_new) return style;
  std::vector<const Rule*> matches;
  for (size_t i = 0; i < rules_.size() && work_ <= kMostStyleWork; ++i) {
    if (rules_[i].selector.Matches(node, work_, kMostStyleWork)) matches.push_back(&rules_[i]);
  }
  std::stable_sort(matches.begin(), matches.end(), [](const Rule* a, const Rule* b) {
    return a->selector.specificity() < b->selector.specificity();
  });
  const std::vector<Declaration> own =
      DeclarationsOf(WithoutComments(node.attribute("style").value()));
  for (const bool is_important : {false, true}) {
    const auto apply = [&](const std::vector<Declaration>& declarations) {
      for (const Declaration& declaration : declarations) {
        work_ += 1 + declaration.value.size();
        if (work_ > kMostStyleWork) return;
        if (declaration.is_important == is_important) {
          style[declaration.property] = declaration.value;
        }
      }
    };
    for (const Rule* rule : matches) apply(blocks_[rule->block]);
    apply(own);
  }
  return style;
}

// A variable that is not set, or that leads back to itself, stays for the value's reader to refuse.
void SvgStyles::FillVariables(pugi::xml_node node, std::string& value) {
  constexpr int kMostVariables = 32;
  constexpr std::string_view kOpening = "var(";
  for (int i = 0; i < kMostVariables && work_ <= kMostStyleWork; ++i) {
    const size_t start = value.find(kOpening);
    if (start == std::string::npos) return;
    std::string_view inside = std::string_view(value).substr(start + kOpening.size());
    inside = inside.substr(0, FindOutside(inside, ")"));
    const size_t size = kOpening.size() + inside.size() + 1;
    const std::string_view name = TakePart(inside, ",");
    std::string filling(Trim(inside));
    for (pugi::xml_node owner = node; owner.type() == pugi::node_element; owner = owner.parent()) {
      const SvgStyle& style = Cascade(owner);
      if (const auto found = style.find(name); found != style.end()) {
        filling = found->second;
        break;
      }
    }
    if (filling.empty()) return;
    work_ += filling.size();
    value.replace(start, size, filling);
  }
}

SvgStyle SvgStyles::Of(pugi::xml_node node) {
  SvgStyle style;
  for (const auto& [property, value] : Cascade(node)) {
    work_ += 1 + value.size();
    if (!property.starts_with("--")) FillVariables(node, style[property] = value);
  }
  return style;
}

Result<> SvgStyles::status() const {
  if (work_ <= kMostStyleWork) return {};
  return InvalidArgument("the style sheets have too many rules to apply to so many elements");
}

}  // namespace curvecast
