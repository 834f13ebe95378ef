#include "curvecast/core/curves/internal/bezier_range.h"

#include <algorithm>

#include "curvecast/core/curves/internal/de_casteljau.h"
#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

// Each halving brings the control points four times nearer to the curve, so after this many they
// are on it to the last bit.
constexpr int kMaxHalvings = 32;

// A curve lies within the range of its control points. So only a part whose points stick out needs
// a closer look, and that is the part around an extreme.
void Widen(Box<double>& range, std::span<const double> points, int halvings_left) {
  range.min = std::min({range.min, points.front(), points.back()});
  range.max = std::max({range.max, points.front(), points.back()});
  const auto [lowest, highest] = std::minmax_element(points.begin(), points.end());
  if (halvings_left == 0 || (*lowest >= range.min && *highest <= range.max)) return;

  Polygon<double> half = ToPolygon(points);
  KeepBefore<double>({half.data(), points.size()}, 0.5);
  Widen(range, {half.data(), points.size()}, halvings_left - 1);
  half = ToPolygon(points);
  KeepAfter<double>({half.data(), points.size()}, 0.5);
  Widen(range, {half.data(), points.size()}, halvings_left - 1);
}

}  // namespace

void WidenToHold(Box<double>& range, std::span<const double> points) {
  Spend(points.size());
  Widen(range, points, kMaxHalvings);
}

}  // namespace curvecast::internal
