#pragma once

#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// Parsed XML whose nodes know their line.
class XmlDocument {
 public:
  // Parses UTF-8 `text`. A DOCTYPE is kept as a node, and none of its entities is loaded or
  // expanded. An error says "line N". Nesting is limited to 256 levels, so the result is safe to
  // walk by recursion.
  [[nodiscard]] static Result<XmlDocument> Parse(std::string_view text);

  [[nodiscard]] pugi::xml_node root() const { return document_->document_element(); }

  // The line on which `node` starts, from 1.
  [[nodiscard]] int LineOf(pugi::xml_node node) const { return LineAt(node.offset_debug()); }

 private:
  [[nodiscard]] int LineAt(ptrdiff_t offset) const;

  std::unique_ptr<pugi::xml_document> document_ = std::make_unique<pugi::xml_document>();
  std::vector<ptrdiff_t> line_ends_;
};

// The name of the root element of `text` without its namespace prefix, even if the text is broken
// further on. Empty if there is none.
[[nodiscard]] std::string RootElementOf(std::string_view text);

}  // namespace curvecast
