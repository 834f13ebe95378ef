#include "curvecast/client/formats/export/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

constexpr double kPageWidth = 960;
constexpr double kLeftMargin = 84;
// The top of the area inside the axes, and its size; and the size for a strip.
constexpr double kChartTop = 76;
constexpr Vec2 kChartArea = {848, 520};
constexpr Vec2 kStripArea = {848, 120};

constexpr std::array<const char*, 6> kPalette = {"#1f63b5", "#d0561c", "#23875a",
                                                 "#8a4bb3", "#39414d", "#aab3c0"};

// Maps the data onto the page. It works in halves, so that no range of doubles overflows.
class Scale {
 public:
  Scale(const Chart& chart, Vec2 corner, Vec2 area)
      : corner_(corner), area_(area), up_(chart.y_down ? 1 : -1) {
    for (int axis = 0; axis < 2; ++axis) {
      double least = HUGE_VAL;
      double greatest = -HUGE_VAL;
      for (const Chart::Layer& layer : chart.layers) {
        if (layer.is_backdrop || (axis == 1 && layer.shape == Chart::Shape::kRules)) continue;
        for (size_t i = 0; i < layer.points.size();
             i += layer.shape == Chart::Shape::kTicks ? 2 : 1) {
          least = std::min(least, layer.points[i][axis]);
          greatest = std::max(greatest, layer.points[i][axis]);
        }
      }
      if (least > greatest) least = greatest = 0;
      middle_[axis] = least / 2 + greatest / 2;
      // A constant gets an axis of round numbers, and not one of its own rounding.
      const double least_share = least == greatest && !chart.to_scale ? 0.05 : 1e-9;
      const double half = std::max(greatest / 2 - least / 2, std::abs(middle_[axis]) * least_share);
      per_pixel_[axis] = half / (area_[axis] * 0.45);
    }
    if (chart.to_scale) per_pixel_[0] = per_pixel_[1] = std::max(per_pixel_[0], per_pixel_[1]);
    for (double& size : per_pixel_.at) size = size > 1e-300 ? size : 0.005;
  }

  [[nodiscard]] Vec2 ToPage(const Vec2& point) const {
    const Vec2 offset = point - middle_;
    return corner_ + area_ / 2 + Vec2{offset[0] / per_pixel_[0], up_ * offset[1] / per_pixel_[1]};
  }

  // Round numbers along an axis, with room between them for their labels.
  [[nodiscard]] std::vector<double> Graduations(int axis) const {
    const double half = per_pixel_[axis] * (area_[axis] / 2);
    const double step = RoundStep(half, std::max(2, static_cast<int>(area_[axis] / 140)));
    const double first = std::ceil((middle_[axis] - half) / step);
    std::vector<double> numbers;
    for (int i = 0; i < 20 && (first + i) * step <= middle_[axis] + half; ++i)
      numbers.push_back((first + i) * step + 0.0);
    return numbers;
  }

 private:
  Vec2 corner_;
  Vec2 area_;
  double up_;
  Vec2 middle_{};
  Vec2 per_pixel_{};
};

// One pair of axes, with what is inside them and the legend below.
class Panel {
 public:
  // It appends to `svg`.
  Panel(const Chart& chart, double top, Vec2 area, std::string& svg)
      : chart_(chart),
        corner_{kLeftMargin, top},
        area_(area),
        scale_(chart, corner_, area),
        svg_(svg) {}

  void DrawHeading() {
    Text({corner_[0], 32}, chart_.title, R"(font-size="20" font-weight="bold")");
    Text({corner_[0], 56}, chart_.subtitle, R"(font-size="14" fill="#59626f")");
  }

  // Returns how far down the page it reaches.
  double Draw() {
    DrawAxes();
    for (const Chart::Layer& layer : chart_.layers) DrawLayer(layer);
    return DrawLegend();
  }

 private:
  template <typename... Args>
  void Add(fmt::format_string<Args...> format, Args&&... args) {
    svg_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  void Text(const Vec2& at, std::string_view text, std::string_view attributes) {
    if (!text.empty())
      Add(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at[0], at[1], attributes, XmlText(text));
  }

  void Stroke(const Vec2& from, const Vec2& to, std::string_view colour) {
    Add(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", from[0], from[1], to[0], to[1],
        colour);
  }

  void DrawAxes() {
    const Vec2 far = corner_ + area_;
    for (const double x : scale_.Graduations(0)) {
      const double at = scale_.ToPage({x, 0})[0];
      Stroke({at, corner_[1]}, {at, far[1]}, x == 0 ? "#c5ccd6" : "#eceff3");
      Text({at, far[1] + 18}, fmt::format("{:.12g}", x), R"(text-anchor="middle")");
    }
    for (const double y : scale_.Graduations(1)) {
      const double at = scale_.ToPage({0, y})[1];
      Stroke({corner_[0], at}, {far[0], at}, y == 0 ? "#c5ccd6" : "#eceff3");
      Text({corner_[0] - 8, at + 4}, fmt::format("{:.12g}", y), R"(text-anchor="end")");
    }
    Add(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#8791a0"/>)", corner_[0],
        corner_[1], area_[0], area_[1]);
    Text({corner_[0] + area_[0] / 2, far[1] + 38}, chart_.x_name,
         R"(text-anchor="middle" font-size="14")");
    Text({-(corner_[1] + area_[1] / 2), 20}, chart_.y_name,
         R"x(text-anchor="middle" font-size="14" transform="rotate(-90)")x");
  }

  // Draws `points`, which are on the page, in the style of `layer`.
  void DrawShape(const Chart::Layer& layer, const std::vector<Vec2>& points,
                 const std::vector<std::string>& labels) {
    const char* colour = kPalette.at(layer.colour);
    std::vector<Vec2> labelled;
    const auto label = [&](size_t i, const Vec2& at, const char* anchor) {
      const auto in_the_way = [&](const Vec2& other) {
        return std::abs(other[0] - at[0]) < 28 && std::abs(other[1] - at[1]) < 11;
      };
      if (i >= labels.size() || labels[i].empty() ||
          std::any_of(labelled.begin(), labelled.end(), in_the_way))
        return;
      labelled.push_back(at);
      Text(at, labels[i],
           fmt::format(R"(text-anchor="{}" font-size="11" fill="{}")", anchor, colour));
    };
    if (layer.shape == Chart::Shape::kDots) {
      const double radius = points.size() > 200 ? 1.2 : 3.5;
      for (size_t i = 0; i < points.size(); ++i) {
        Add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="white" stroke="{}" stroke-width="{:.1f}"/>)",
            points[i][0], points[i][1], radius, colour, radius / 2);
        label(i, points[i] + Vec2{7, -7}, "start");
      }
    } else if (layer.shape == Chart::Shape::kPins) {
      for (size_t i = 0; i < points.size(); ++i) {
        Add(R"(<path d="M{:.1f} {:.1f}m0 -6l6 6l-6 6l-6 -6z" fill="{}" fill-opacity="0.85"/>)",
            points[i][0], points[i][1], colour);
        // A marker and a junction often share a place, and their labels must not.
        const bool is_above = layer.colour % 2 == 0;
        const bool is_at_left = points[i][0] < corner_[0] + 100;
        label(i, points[i] + Vec2{is_at_left ? 8.0 : -8.0, is_above ? -21.0 : -9.0},
              is_at_left ? "start" : "end");
      }
    } else if (layer.shape == Chart::Shape::kTicks) {
      for (size_t i = 0; i + 1 < points.size(); i += 2) {
        const Vec2 along = points[i + 1] - points[i];
        const Vec2 across =
            Length(along) > 0 ? Vec2{-along[1], along[0]} / Length(along) : Vec2{0, 1};
        Stroke(points[i] - across * 6, points[i] + across * 6, colour);
        label(i / 2, points[i] + Vec2{across[0] * 26, across[1] * 16 + 4}, "middle");
      }
    } else if (layer.shape == Chart::Shape::kRules) {
      for (size_t i = 0; i < points.size(); ++i) {
        Stroke({points[i][0], corner_[1]}, {points[i][0], corner_[1] + area_[1]}, colour);
        label(i, {points[i][0] + 4, corner_[1] + 14 + 13 * static_cast<double>(i % 3)}, "start");
      }
    } else {
      std::string list;
      for (const Vec2& point : points) list += fmt::format("{:.2f},{:.2f} ", point[0], point[1]);
      Add(R"(<polyline points="{}" stroke="{}" {}/>)", list, colour,
          layer.shape == Chart::Shape::kBand
              ? fmt::format(R"(fill="{}" fill-opacity="0.45" stroke-opacity="0")", colour)
          : layer.shape == Chart::Shape::kDashes ? R"(fill="none" stroke-dasharray="5 4")"
                                                 : R"(fill="none" stroke-width="1.8")");
    }
  }

  void DrawLayer(const Chart::Layer& layer) {
    if (layer.points.empty()) return;
    std::vector<Vec2> points;
    points.reserve(layer.points.size());
    for (const Vec2& point : layer.points) points.push_back(scale_.ToPage(point));
    // An inner <svg> cuts off what lies outside it.
    if (layer.is_backdrop) {
      Add(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">)", corner_[0],
          corner_[1], area_[0], area_[1]);
    }
    DrawShape(layer, points, layer.labels);
    if (layer.is_backdrop) Add("</svg>");
  }

  double DrawLegend() {
    const Vec2 first = {corner_[0], corner_[1] + area_[1] + 64};
    Vec2 at = first;
    for (Chart::Layer key : chart_.layers) {
      if (key.name.empty() || key.points.empty()) continue;
      const double width = 48 + 6.5 * static_cast<double>(key.name.size());
      if (at[0] > first[0] && at[0] + width > kPageWidth) at = {first[0], at[1] + 20};
      if (key.shape == Chart::Shape::kRules) key.shape = Chart::Shape::kTicks;
      std::vector<Vec2> sample = {at, at + Vec2{18, 0}};
      if (key.shape == Chart::Shape::kDots || key.shape == Chart::Shape::kPins)
        sample = {at + Vec2{12, 0}};
      if (key.shape == Chart::Shape::kTicks) sample[0] = at + Vec2{14, 0};
      if (key.shape == Chart::Shape::kBand)
        sample = {at + Vec2{0, -5}, at + Vec2{18, -5}, at + Vec2{18, 5}, at + Vec2{0, 5}};
      DrawShape(key, sample, {});
      Text(at + Vec2{24, 4}, key.name, "");
      at[0] += width;
    }
    return at == first ? at[1] - 8 : at[1] + 20;
  }

  const Chart& chart_;
  Vec2 corner_;
  Vec2 area_;
  Scale scale_;
  std::string& svg_;
};

}  // namespace

std::string XmlText(std::string_view text) {
  std::string printable = Printable(text);
  // XML has no way to write these two characters, so each becomes the replacement character.
  for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (size_t at = 0; (at = printable.find(banned, at)) != std::string::npos;)
      printable[at + 2] = '\xBD';
  }
  std::string escaped;
  for (const char c : printable) {
    escaped += c == '<'   ? "&lt;"
               : c == '>' ? "&gt;"
               : c == '&' ? "&amp;"
               : c == '"' ? "&quot;"
                          : std::string(1, c);
  }
  return escaped;
}

double RoundStep(double span, int parts) {
  const double least = span / parts;
  if (!(least > 0)) return 1;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= least) return power * factor;
  }
  return power * 10;
}

std::string WriteSvg(const Chart& chart) {
  std::string body;
  Panel top(chart, kChartTop, kChartArea, body);
  top.DrawHeading();
  double height = top.Draw();
  for (const Chart& strip : chart.strips) height = Panel(strip, height, kStripArea, body).Draw();
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="12" stroke-linejoin="round">)"
      "\n"
      R"(<title>{2}</title><rect width="100%" height="100%" fill="white"/>)"
      "\n{3}</svg>\n",
      kPageWidth, height, XmlText(chart.title), body);
}

}  // namespace curvecast
