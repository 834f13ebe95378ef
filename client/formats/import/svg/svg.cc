#include "curvecast/client/formats/import/svg/svg.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "curvecast/client/formats/import/documents/xml_document.h"
#include "curvecast/client/formats/import/svg/svg_element.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using Node = pugi::xml_node;

// Copies of copies grow exponentially, so what `use` makes is bounded: an element or a point
// counts as one, and so does each 16 bytes of attributes.
constexpr size_t kMaxCopied = 1'000'000;
constexpr size_t kMaxDepth = 300;

// What a browser gives a picture that states no size.
constexpr Vec2 kDefaultViewport{300, 150};

bool IsOneOf(std::string_view tag, std::initializer_list<std::string_view> tags) {
  return std::find(tags.begin(), tags.end(), tag) != tags.end();
}

bool IsShape(std::string_view tag) {
  return IsOneOf(tag, {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"});
}

std::string_view IdOf(Node node) { return Trim(node.attribute("id").value()); }

// `href`, or else the same under any prefix, which is nearly always "xlink".
std::string_view LinkOf(Node node) {
  if (const pugi::xml_attribute plain = node.attribute("href")) return Trim(plain.value());
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (std::string_view(attribute.name()).ends_with(":href")) return Trim(attribute.value());
  }
  return {};
}

// Where an element is drawn, and what its splines are named after.
struct Place {
  Affine transform;
  Vec2 viewport{};
  // The name of the innermost `use`, inside which ids are names. Empty outside any.
  std::string copy;
  // The name of the innermost `use` or group with an id, inside which the rest are counted.
  std::string group;
};

class SvgReader {
 public:
  SvgReader(const XmlDocument& document, FilePath path, bool close_all)
      : document_(document), path_(std::move(path)), close_all_(close_all) {
    const std::string_view root = document.root().name();
    prefix_ = root.substr(0, root.find(':') + 1);
  }

  Result<Imported> Read() {
    const Node root = document_.root();
    for (const Node link : root.parent().children("xml-stylesheet")) AddLinkedSheet(link);
    Index(root);
    // The root's size only gives percentages a meaning, so one that cannot be read does no harm.
    SvgElement element(root, kDefaultViewport);
    const Vec2 size = element.Lengths("width", "height", kDefaultViewport);
    const Place top{.viewport = element.FitInto(size).size};
    if (const Result<> drawn = DrawChildren(root, top); !drawn) return Forward(drawn);
    for (const Node motion : motions_) {
      const Node guide = TargetOf(motion);
      if (!IsShape(TagOf(guide)) || reached_.contains(guide)) continue;
      if (const Result<> drawn = Draw(guide, top); !drawn) return Forward(drawn);
    }
    if (const Result<> styled = styles_.status(); !styled) return Forward(styled);
    if (imported_.assets.empty() && !faults_.empty()) {
      return InvalidArgument("{}: {}", Describe(faults_.begin()->first), faults_.begin()->second);
    }
    for (const auto& [node, fault] : faults_) {
      imported_.notes.push_back(fmt::format("{}: {}; skipped it", Describe(node), fault));
    }
    for (const Node shape : shapes_) {
      if (!reached_.contains(shape) && !IsInFault(shape)) {
        Note(shape, "skipped a shape that is not drawn, as in defs, a mask or a clip path");
      }
    }
    for (const auto& [what, nodes] : notes_) {
      const std::string more =
          nodes.size() > 1 ? fmt::format(" (and {} more)", nodes.size() - 1) : "";
      imported_.notes.push_back(fmt::format("{}: {}{}", Describe(*nodes.begin()), what, more));
    }
    return std::move(imported_);
  }

 private:
  // An element of another namespace keeps its prefix, and so matches nothing.
  [[nodiscard]] std::string_view TagOf(Node node) const {
    if (node.type() != pugi::node_element) return {};
    const std::string_view name = node.name();
    if (name.starts_with("svg:")) return name.substr(4);
    return name.starts_with(prefix_) ? name.substr(prefix_.size()) : name;
  }

  [[nodiscard]] std::string Describe(Node node) const {
    const std::string id = IdOf(node).empty() ? "" : " id=" + Quoted(IdOf(node));
    return fmt::format("line {}: <{}{}>", document_.LineOf(node), TagOf(node), id);
  }

  // The element of this file that `node` links to, or none.
  [[nodiscard]] Node TargetOf(Node node) const {
    const std::string_view link = LinkOf(node);
    const auto target = link.starts_with('#') ? by_id_.find(link.substr(1)) : by_id_.end();
    return target == by_id_.end() ? Node() : target->second;
  }

  void Note(Node node, std::string_view what) { notes_[what].insert(node); }

  // Passes over an element that cannot be read, and all that is in it.
  Result<> Skip(Node node, const Result<>& fault) {
    faults_.try_emplace(node, fault.error().message);
    return {};
  }

  [[nodiscard]] bool IsInFault(Node node) const {
    while (!node.empty() && !faults_.contains(node)) node = node.parent();
    return !node.empty();
  }

  SvgElement ElementOf(Node node, Vec2 viewport) {
    SvgStyle style = styles_.Of(node);
    // A page's rule such as `svg { width: 100% }` sizes the picture, and nothing in it.
    for (const char* name : {"x", "y", "width", "height"}) {
      if (!IsShape(TagOf(node))) style.erase(name);
    }
    return {node, viewport, std::move(style)};
  }

  Affine TransformOf(Node node, SvgElement& element, Vec2 viewport) {
    if (!element.TransformsByOwnBox()) return element.Transform();
    const auto [entry, is_new] = own_boxes_.try_emplace(node);
    if (is_new) Enclose(node, {}, viewport, entry->second);
    return element.Transform(entry->second);
  }

  // Widens `box` to hold the shapes in `node`, whose own coordinates `transform` places.
  void Enclose(Node node, const Affine& transform, Vec2 viewport, FlatBox& box) {
    if (IsOneOf(TagOf(node), {"use", "svg", "text", "image"})) {
      Note(node, "is left out of a transform-box, so shapes may be displaced");
    } else if (const auto outlines = ElementOf(node, viewport).Outlines(TagOf(node))) {
      for (const Outline& outline : *outlines) outline.Enclose(transform, box);
    } else if (IsOneOf(TagOf(node), {"g", "a", "switch"})) {
      for (const Node child : node.children()) {
        SvgElement element = ElementOf(child, viewport);
        Enclose(child, transform * TransformOf(child, element, viewport), viewport, box);
      }
    }
  }

  void AddSheet(Node node, std::string_view sheet) {
    if (styles_.AddSheet(sheet)) return;
    Note(node,
         "some rules that may move shapes are not applied: animations, @media, @import, or a "
         "selector that is not known");
  }

  // A browser goes on without a sheet that it cannot load.
  void AddLinkedSheet(Node link) {
    pugi::xml_document attributes;
    attributes.load_string(fmt::format("<link {}/>", link.value()).c_str());
    const Result<std::string> sheet =
        ReadSideFile(SideFilePath(path_, LinkOf(attributes.first_child()))).and_then(DecodeText);
    if (sheet) return AddSheet(link, *sheet);
    Note(link, "its style sheet cannot be read, so any rules that move shapes are not applied");
  }

  void Index(Node node) {
    const std::string_view tag = TagOf(node);
    if (!IdOf(node).empty()) by_id_.try_emplace(IdOf(node), node);
    if (IsShape(tag)) shapes_.push_back(node);
    if (tag == "mpath") motions_.push_back(node);
    if (IsOneOf(tag, {"animate", "animateMotion", "animateTransform", "set"})) {
      Note(node, "skipped an animation");
    }
    if (tag == "style") {
      std::string sheet;
      for (const Node part : node.children()) sheet += part.value();
      AddSheet(node, sheet);
    }
    for (const Node child : node.children()) Index(child);
  }

  // Counting by group and tag means that a new shape renames as few others as it can.
  std::string NameOf(Node node, const Place& place) {
    if (!IdOf(node).empty()) return JoinName(place.copy, IdOf(node).substr(0, kMaxNameBytes));
    int& count = counts_[JoinName(place.group, TagOf(node))];
    std::string name;
    do {
      name = fmt::format("{}-{}", TagOf(node), ++count);
    } while (place.group == place.copy && by_id_.contains(name));
    return JoinName(place.group, name);
  }

  Result<> DrawChildren(Node parent, const Place& place) {
    const bool only_first = TagOf(parent) == "switch";
    for (const Node child : parent.children()) {
      if (only_first && (IsOneOf(TagOf(child), {"", "title", "desc", "foreignObject"}) ||
                         *child.attribute("requiredExtensions").value() != '\0')) {
        copied_ += uses_.empty() ? 0 : 1;
        continue;
      }
      if (Result<> drawn = Draw(child, place); !drawn || only_first) return drawn;
    }
    return {};
  }

  // Fails once copies have made too much, or nest too deeply.
  Result<> CountCopy(Node node, const Place& place) {
    if (uses_.empty()) return {};
    copied_ += 1 + place.group.size() / 16;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      copied_ += 1 + std::strlen(attribute.value()) / 16;
    }
    if (copied_ > kMaxCopied) {
      return InvalidArgument("{}: the file's copies make more than {} elements and points",
                             Describe(uses_.front()), kMaxCopied);
    }
    if (depth_ > kMaxDepth) {
      return InvalidArgument("{}: copies and groups nest more than {} deep",
                             Describe(uses_.front()), kMaxDepth);
    }
    return {};
  }

  // `user` is the `use` that refers to `node` itself, if one does.
  Result<> Draw(Node node, Place place, Node user = {}) {
    if (Result<> counted = CountCopy(node, place); !counted) return counted;
    const std::string_view tag = TagOf(node);
    if (node.type() == pugi::node_pcdata && Trim(node.value()).starts_with('&')) {
      Note(node.parent(), "skipped an XML entity, which may hold shapes");
    }
    if (IsOneOf(tag, {"text", "image", "foreignObject", "flowRoot"})) {
      Note(node, "skipped text or an image, which has no path");
    }
    const bool is_viewport = tag == "svg" || (tag == "symbol" && !user.empty());
    if (!is_viewport && !IsShape(tag) && !IsOneOf(tag, {"g", "a", "switch", "use"})) return {};

    SvgElement element = ElementOf(node, place.viewport);
    place.transform = place.transform * TransformOf(node, element, place.viewport);
    if (!element.Property("offset-path").empty() || !element.Property("offset").empty()) {
      Note(node, "offset-path is not applied, so the shape may be displaced");
    }
    if (is_viewport || tag == "use") {
      place.transform = place.transform * Affine::Shift(element.Lengths("x", "y"));
    }
    if (is_viewport) {
      SvgElement sizer(user, place.viewport);
      const Vec2 own_size = element.Lengths("width", "height", place.viewport);
      const SvgElement::View view = element.FitInto(sizer.Lengths("width", "height", own_size));
      if (!sizer.status()) return Skip(user, sizer.status());
      place.transform = place.transform * view.transform;
      place.viewport = view.size;
    }
    std::optional<std::vector<Outline>> outlines = element.Outlines(tag);

    if (outlines) {
      const std::string name = user.empty() ? NameOf(node, place) : place.copy;
      // It has had its number, so mending it renames no other shape.
      if (!element.status()) return Skip(node, element.status());
      return AddSplines(node, name, *outlines, place.transform);
    }
    if (tag == "use") {
      place.copy = place.group = NameOf(node, place);
    } else if (user.empty() && !IdOf(node).empty()) {
      place.group = NameOf(node, place);
    }
    if (!element.status()) return Skip(node, element.status());
    ++depth_;
    Result<> drawn = tag == "use" ? DrawCopy(node, place) : DrawChildren(node, place);
    --depth_;
    return drawn;
  }

  Result<> DrawCopy(Node use, const Place& place) {
    const Node target = TargetOf(use);
    if (target.empty()) {
      Note(use, "skipped a copy of something that is not in this file");
      return {};
    }
    if (std::find(uses_.begin(), uses_.end(), use) != uses_.end()) {
      return Skip(use, InvalidArgument("href: {} leads back to this element, in a cycle",
                                       Quoted(LinkOf(use))));
    }
    uses_.push_back(use);
    Result<> drawn = Draw(target, place, use);
    uses_.pop_back();
    return drawn;
  }

  Result<> AddSplines(Node node, const std::string& name, std::vector<Outline>& outlines,
                      const Affine& transform) {
    reached_.insert(node);
    if (outlines.empty()) Note(node, "skipped a shape or subpath that has no size");
    const size_t before = imported_.assets.size();
    int count = 0;
    for (Outline& outline : outlines) {
      if (!outline.Moves()) {
        Note(node, "skipped a shape or subpath that has no size");
        continue;
      }
      if (close_all_) outline.Close();
      v1::Asset& asset = imported_.assets.emplace_back();
      do {
        asset.set_name(++count == 1 ? name : fmt::format("{}.{}", name, count));
      } while (count > 1 && by_id_.contains(asset.name()));
      imported_.lines.push_back(document_.LineOf(node));
      const Result<> written = outline.Write(transform, *asset.mutable_spline());
      if (!written) {
        imported_.assets.resize(before);
        imported_.lines.resize(before);
        return Skip(node, written);
      }
      if (!uses_.empty()) copied_ += asset.spline().points_size() + name.size() / 16;
    }
    return {};
  }

  const XmlDocument& document_;
  FilePath path_;
  bool close_all_;
  std::string_view prefix_;
  std::map<std::string_view, Node> by_id_;
  std::vector<Node> shapes_;
  SvgStyles styles_;
  std::map<Node, FlatBox> own_boxes_;
  // `mpath` elements, whose guides are wanted even if they are never drawn.
  std::vector<Node> motions_;

  // The `use` elements that are being drawn, outermost first.
  std::vector<Node> uses_;
  size_t depth_ = 0;
  size_t copied_ = 0;
  std::map<std::string, int> counts_;
  std::set<Node> reached_;

  struct InFileOrder {
    bool operator()(Node a, Node b) const { return a.offset_debug() < b.offset_debug(); }
  };
  std::map<std::string_view, std::set<Node, InFileOrder>> notes_;
  std::map<Node, std::string, InFileOrder> faults_;
  Imported imported_;
};

}  // namespace

Result<Imported> ReadSvg(const XmlDocument& document, const FilePath& path,
                         const ImportOptions& options) {
  return SvgReader(document, path, options.closed).Read();
}

}  // namespace curvecast
