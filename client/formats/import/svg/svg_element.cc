#include "curvecast/client/formats/import/svg/svg_element.h"

#include <algorithm>

#include "curvecast/client/formats/import/svg/svg_syntax.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

bool Holds(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

// Empty for the words that mean no value. Some editors write JavaScript's, which browsers ignore.
std::string_view Given(std::string_view text) {
  text = Trim(text);
  for (const std::string_view word : {"auto", "none", "initial", "unset", "null", "undefined"}) {
    if (text == word) return {};
  }
  return text;
}

}  // namespace

template <typename T>
T SvgElement::ValueOf(Result<T> parsed, std::string_view attribute) {
  if (parsed) return *std::move(parsed);
  if (status_) status_ = Forward(parsed, attribute);
  return {};
}

std::string_view SvgElement::Property(const char* name) const {
  const auto styled = style_.find(name);
  return Given(styled == style_.end() ? node_.attribute(name).value() : styled->second.c_str());
}

double SvgElement::LengthOf(const char* name, double whole, double otherwise) {
  const std::string_view text = Property(name);
  if (text.empty()) return otherwise;
  return ValueOf(ParseSvgLength(text, whole), name);
}

Vec2 SvgElement::Lengths(const char* x, const char* y, Vec2 otherwise) {
  return {LengthOf(x, viewport_[0], otherwise[0]), LengthOf(y, viewport_[1], otherwise[1])};
}

bool SvgElement::TransformsByOwnBox() const {
  const std::string_view box = Property("transform-box");
  return !box.empty() && box != "view-box";
}

Affine SvgElement::Transform(const FlatBox& own_box) {
  const Vec2 corner = own_box.empty() ? Vec2{} : own_box.low;
  const Vec2 size = own_box.empty() ? viewport_ : own_box.high - own_box.low;
  Affine transform;
  for (const char* name : {"translate", "rotate", "scale"}) {
    if (!style_.contains(name) || Property(name).empty()) continue;
    transform = transform * ValueOf(ParseSvgSingleTransform(name, Property(name), size), name);
  }
  transform = transform * ValueOf(ParseSvgTransform(Property("transform"), size), "transform");
  const std::string_view origin = Property("transform-origin");
  if (origin.empty()) return own_box.empty() ? transform : transform.About(corner);
  return transform.About(corner + ValueOf(ParseSvgOrigin(origin, size), "transform-origin"));
}

SvgElement::View SvgElement::FitInto(Vec2 size) {
  const std::vector<Vec2> box =
      ValueOf(ParseSvgPairs(node_.attribute("viewBox").value()), "viewBox");
  if (box.size() != 2 || box[1][0] <= 0 || box[1][1] <= 0) return {{}, size};

  const std::string_view fit = node_.attribute("preserveAspectRatio").value();
  Vec2 scale{size[0] / box[1][0], size[1] / box[1][1]};
  if (!Holds(fit, "none")) {
    const double even =
        Holds(fit, "slice") ? std::max(scale[0], scale[1]) : std::min(scale[0], scale[1]);
    scale = {even, even};
  }
  const auto share = [&](std::string_view low, std::string_view high) {
    if (Holds(fit, low)) return 0.0;
    return Holds(fit, high) ? 1.0 : 0.5;
  };
  const Vec2 spare = size - Affine::Scale(scale).OfVector(box[1]);
  const Vec2 margin{spare[0] * share("xMin", "xMax"), spare[1] * share("YMin", "YMax")};
  return {Affine::Shift(margin) * Affine::Scale(scale) * Affine::Shift(box[0] * -1), box[1]};
}

// A radius that is missing or negative takes the other's value.
Vec2 SvgElement::Radii() {
  const Vec2 given = Lengths("rx", "ry", {-1, -1});
  const double other = std::max({given[0], given[1], 0.0});
  return {given[0] < 0 ? other : given[0], given[1] < 0 ? other : given[1]};
}

// Clockwise on the screen, from the left end of the top side.
std::vector<Outline> SvgElement::Rectangle() {
  const Vec2 low = Lengths("x", "y");
  const Vec2 size = Lengths("width", "height");
  if (size[0] <= 0 || size[1] <= 0) return {};
  const Vec2 high = low + size;
  const Vec2 wanted = Radii();
  const bool rounded = wanted[0] > 0 && wanted[1] > 0;
  const Vec2 radii =
      rounded ? Vec2{std::min(wanted[0], size[0] / 2), std::min(wanted[1], size[1] / 2)} : Vec2{};
  const Vec2 near = low + radii;
  const Vec2 far = near + (size - radii * 2);

  Outline outline({near[0], low[1]});
  const struct {
    Vec2 side_end, corner_end;
  } sides[] = {{{far[0], low[1]}, {high[0], near[1]}},
               {{high[0], far[1]}, {far[0], high[1]}},
               {{near[0], high[1]}, {low[0], far[1]}},
               {{low[0], near[1]}, {near[0], low[1]}}};
  for (const auto& side : sides) {
    if (side.side_end != outline.end()) outline.LineTo(side.side_end);
    outline.ArcTo(radii, 0, /*large=*/false, /*rising=*/true, side.corner_end);
  }
  outline.Close();
  return {outline};
}

// Clockwise on the screen, from three o'clock.
std::vector<Outline> SvgElement::Ellipse(Vec2 radii) {
  if (radii[0] <= 0 || radii[1] <= 0) return {};
  const Affine ellipse = Affine::Shift(Lengths("cx", "cy")) * Affine::Scale(radii);
  Outline outline(ellipse.OfPoint({1, 0}));
  outline.Arc(ellipse, 0, 360);
  outline.Close();
  return {outline};
}

std::vector<Outline> SvgElement::Polyline(bool closed) {
  const std::string_view text = node_.attribute("points").value();
  const std::vector<Vec2> points = ValueOf(ParseSvgPairs(text), "points");
  if (points.empty()) return {};
  Outline outline(points[0]);
  outline.set_rounding(RoundingStepOf(text));
  for (size_t i = 1; i < points.size(); ++i) outline.LineTo(points[i]);
  if (closed) outline.Close();
  return {outline};
}

std::vector<Outline> SvgElement::PathData() {
  std::string text(Property("d"));
  // CSS writes path("M0 0 ..."), with a backslash before each line end.
  constexpr std::string_view kOpening = "path(";
  if (text.starts_with(kOpening) && text.ends_with(')')) {
    text = std::string(
        Unquoted(Trim(text.substr(kOpening.size(), text.size() - kOpening.size() - 1))));
    std::erase(text, '\\');
  }
  return ValueOf(ParseSvgPath(text), "d");
}

std::optional<std::vector<Outline>> SvgElement::Outlines(std::string_view tag) {
  if (tag == "path") return PathData();
  if (tag == "rect") return Rectangle();
  if (tag == "polyline" || tag == "polygon") return Polyline(tag == "polygon");
  if (tag == "ellipse") return Ellipse(Radii());
  if (tag == "circle") {
    const double radius = LengthOf("r", std::sqrt(Dot(viewport_, viewport_) / 2));
    return Ellipse({radius, radius});
  }
  if (tag == "line") {
    Outline outline(Lengths("x1", "y1"));
    outline.LineTo(Lengths("x2", "y2"));
    return std::vector{outline};
  }
  return std::nullopt;
}

}  // namespace curvecast
