#include "curvecast/client/formats/import/documents/xml_document.h"

#include <algorithm>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr int kMostXmlDepth = 256;

pugi::xml_parse_result Load(std::string_view text, pugi::xml_document& document) {
  constexpr unsigned kKept = pugi::parse_default | pugi::parse_doctype | pugi::parse_pi;
  return document.load_buffer(text.data(), text.size(), kKept, pugi::encoding_utf8);
}

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    last = node;
    return depth() < kMostXmlDepth;
  }
  pugi::xml_node last;
};

}  // namespace

Result<XmlDocument> XmlDocument::Parse(std::string_view text) {
  XmlDocument xml;
  for (ptrdiff_t i = 0; i < std::ssize(text); ++i) {
    if (text[i] == '\n') xml.line_ends_.push_back(i);
  }
  if (const pugi::xml_parse_result parsed = Load(text, *xml.document_); !parsed) {
    return InvalidArgument("line {}: the XML is damaged or cut short: {}",
                           xml.LineAt(parsed.offset), Lower(parsed.description()));
  }
  if (DepthCheck check; !xml.document_->traverse(check)) {
    return InvalidArgument("line {}: nested more than {} levels deep", xml.LineOf(check.last),
                           kMostXmlDepth);
  }
  return xml;
}

int XmlDocument::LineAt(ptrdiff_t offset) const {
  const auto next_end = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
  return 1 + static_cast<int>(next_end - line_ends_.begin());
}

std::string RootElementOf(std::string_view text) {
  // What was parsed before an error stays in the document.
  pugi::xml_document document;
  Load(text, document);
  const std::string_view name = document.document_element().name();
  return std::string(name.substr(name.find(':') + 1));
}

}  // namespace curvecast
