#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/import/outline.h"
#include "curvecast/client/formats/import/svg/svg_styles.h"

namespace curvecast {

// Reads the geometry in the attributes and the style of one SVG element. A bad attribute reads as
// absent and shows in status(), so a caller asks once, at the end.
class SvgElement {
 public:
  // `viewport` is the size that percentages refer to.
  SvgElement(pugi::xml_node node, Vec2 viewport, SvgStyle style = {})
      : node_(node), viewport_(viewport), style_(std::move(style)) {}

  // The first failure, which names its attribute.
  [[nodiscard]] const Result<>& status() const { return status_; }

  // A property from the style, or else from the attribute of that name. Empty if it is in neither.
  [[nodiscard]] std::string_view Property(const char* name) const;

  // Whether its transforms are measured by the box around it, and not by the viewport.
  [[nodiscard]] bool TransformsByOwnBox() const;

  // `translate`, `rotate`, `scale` and `transform`, about `transform-origin`. `own_box` is the box
  // around the element, if that is what they are measured by.
  [[nodiscard]] Affine Transform(const FlatBox& own_box = {});

  // Two lengths, such as "x" and "y".
  [[nodiscard]] Vec2 Lengths(const char* x, const char* y, Vec2 otherwise = {});

  struct View {
    Affine transform;
    Vec2 size;
  };
  // How `viewBox` and `preserveAspectRatio` fit the element's content into an area of `size`, and
  // how large that area is to the content.
  [[nodiscard]] View FitInto(Vec2 size);

  // The outlines of a path or a basic shape, or nothing if `tag` is neither.
  [[nodiscard]] std::optional<std::vector<Outline>> Outlines(std::string_view tag);

 private:
  template <typename T>
  T ValueOf(Result<T> parsed, std::string_view attribute);
  double LengthOf(const char* name, double whole, double otherwise = 0);
  Vec2 Radii();
  std::vector<Outline> PathData();
  std::vector<Outline> Rectangle();
  std::vector<Outline> Ellipse(Vec2 radii);
  std::vector<Outline> Polyline(bool closed);

  pugi::xml_node node_;
  Vec2 viewport_;
  SvgStyle style_;
  Result<> status_;
};

}  // namespace curvecast
