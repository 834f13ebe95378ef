#pragma once

// What the maps and the graphs of assets are both made with.

#include <array>
#include <vector>

#include "curvecast/client/formats/export/chart.h"
#include "curvecast/core/math/even_step.h"
#include "curvecast/core/world/assets/compiled_asset.h"

namespace curvecast::plot {

using Shape = Chart::Shape;
using v1::Samples;

enum Colour { kBlue, kOrange, kGreen, kPurple, kInk, kGrey };
inline constexpr std::array<const char*, 4> kAxisNames = {"x", "y", "z", "w"};

// Enough for a smooth line at the size of the picture.
inline constexpr int kLineSamples = 4000;
// More than this many points or keys would only blot it.
inline constexpr int kMostDots = 2000;

[[nodiscard]] inline std::vector<double> Spread(const Extent& extent, int count) {
  std::vector<double> at(count);
  for (int i = 0; i < count; ++i) at[i] = EvenStep(extent.from, extent.to, count, i);
  return at;
}

}  // namespace curvecast::plot
