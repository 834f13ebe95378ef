#pragma once

#include <map>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/import/svg/css_selector.h"
#include "curvecast/core/result.h"

namespace curvecast {

// The values that CSS gives to an element's properties, by their names in lower case.
using SvgStyle = std::map<std::string, std::string, std::less<>>;

// The part of a drawing's CSS that moves or shapes its elements.
class SvgStyles {
 public:
  // Adds the text of a `style` element. Returns false if some rule about geometry, or a sheet that
  // it imports, is beyond this reader. Rules for states, such as :hover, never apply.
  [[nodiscard]] bool AddSheet(std::string_view text);

  // The cascade of the sheets and the `style` attribute, with variables filled in.
  [[nodiscard]] SvgStyle Of(pugi::xml_node node);

  // Fails once the sheets have taken too long to apply, after which Of() is incomplete.
  [[nodiscard]] Result<> status() const;

 private:
  struct Declaration {
    std::string property;
    std::string value;
    bool is_important = false;
  };
  struct Rule {
    CssSelector selector;
    // In `blocks_`.
    size_t block = 0;
  };

  static std::vector<Declaration> DeclarationsOf(std::string_view text);
  const SvgStyle& Cascade(pugi::xml_node node);
  void FillVariables(pugi::xml_node node, std::string& value);

  std::vector<std::vector<Declaration>> blocks_;
  std::vector<Rule> rules_;
  std::map<pugi::xml_node, SvgStyle> cascades_;
  size_t work_ = 0;
};

}  // namespace curvecast
