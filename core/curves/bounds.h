#pragma once

#include <span>

namespace curvecast {

// A box along the axes.
template <typename T>
struct Box {
  T min, max;
};

namespace curve_detail {

// Widens `range` just enough to hold the one-dimensional Bézier curve with these control points.
void WidenToHold(Box<double>& range, std::span<const double> points);

}  // namespace curve_detail
}  // namespace curvecast
