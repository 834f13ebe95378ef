#include "curvecast/client/formats/import/conversion/axis_map.h"

#include <algorithm>

namespace curvecast {

AxisList Completed(AxisList axes) {
  axes.resize(3, Axis{.sign = 0});
  for (int source = 0; source < 3; ++source) {
    const auto uses = [&](Axis axis) { return axis.sign != 0 && axis.source == source; };
    if (std::any_of(axes.begin(), axes.end(), uses)) continue;
    *std::find_if(axes.begin(), axes.end(), [](Axis axis) { return axis.sign == 0; }) = {source, 1};
  }
  return axes;
}

int Handedness(const AxisList& axes, bool is_flat) {
  if (axes.empty()) return 1;
  const AxisList all = Completed(axes);
  int sign = (all[0].source + 1) % 3 == all[1].source ? 1 : -1;
  for (const Axis axis : all) sign *= is_flat && axis.source == 2 ? 1 : axis.sign;
  return sign;
}

bool SwapsSides(const AxisList& axes) {
  // In 3D, left is judged with +Y up, so turning a path upside down swaps its sides as well.
  const bool overturns = axes.size() == 3 && axes[1].sign < 0;
  return (Handedness(axes, false) < 0) != overturns;
}

void MapAxes(const AxisList& axes, double scale, Coordinates& numbers, double missing) {
  if (!axes.empty() && !numbers.empty()) {
    Coordinates mapped;
    for (const Axis axis : axes) {
      mapped.Add(axis.sign * (axis.source < numbers.size() ? numbers[axis.source] : missing));
    }
    numbers.Swap(&mapped);
  }
  // Adding zero turns -0 into 0.
  for (double& number : numbers) number = number * scale + 0.0;
}

}  // namespace curvecast
