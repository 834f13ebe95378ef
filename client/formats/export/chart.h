#pragma once

#include <string>
#include <vector>

#include "curvecast/core/math/vec.h"

namespace curvecast {

// A picture of lines and marks on two axes. Its points are in the units of the data.
struct Chart {
  enum class Shape {
    kLine,    // Through the points.
    kDashes,  // The same, thin and dashed.
    kBand,    // The area inside them.
    kDots,    // A ring on each.
    kPins,    // A filled diamond on each.
    kTicks,   // A short stroke across the way from each even point to the next odd one.
    kRules,   // An upright line through the whole chart at each x.
  };

  struct Layer {
    Shape shape = Shape::kLine;
    // An index into a small palette.
    int colour = 0;
    // For the legend. Empty for none.
    std::string name;
    std::vector<Vec2> points;
    // A text for each dot, pin, tick or rule. It may be shorter than that, and texts may be empty.
    std::vector<std::string> labels;
    // Only gives context: the axes need not hold it, and it is cut off at them.
    bool is_backdrop = false;
  };

  std::string title;
  std::string subtitle;
  std::string x_name;
  std::string y_name;
  // Whether a unit is as long on one axis as on the other, as on a map.
  bool to_scale = false;
  bool y_down = false;
  // The first is at the back.
  std::vector<Layer> layers;
  // Low graphs below this one. Their titles are not shown, and they have none of their own.
  std::vector<Chart> strips;
};

// The least of 1, 2 and 5 times a power of ten that cuts `span` into at most `parts`.
[[nodiscard]] double RoundStep(double span, int parts);

// `text` as it may stand in an XML element, or in an attribute between double quotes.
[[nodiscard]] std::string XmlText(std::string_view text);

// A whole SVG file. Every text in the chart stays text, whatever it holds.
[[nodiscard]] std::string WriteSvg(const Chart& chart);

}  // namespace curvecast
