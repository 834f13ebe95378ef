#include "curvecast/core/edit/polyline.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

double MeanSquareGap(const Polyline& from, const Polyline& to) {
  double sum = 0;
  for (const Vec4& point : from) {
    double least = HUGE_VAL;
    for (size_t i = 0; i + 1 < to.size(); ++i) {
      const Vec4 edge = to[i + 1] - to[i];
      const Vec4 offset = point - to[i];
      const double square = Dot(edge, edge);
      const double share = square > 0 ? std::clamp(Dot(offset, edge) / square, 0.0, 1.0) : 0;
      const Vec4 gap = offset - edge * share;
      least = std::min(least, Dot(gap, gap));
    }
    sum += least;
  }
  return sum / static_cast<double>(from.size());
}

}  // namespace

double Mismatch(const Polyline& a, const Polyline& b) {
  Spend(a.size() * b.size() / 8);
  return (MeanSquareGap(a, b) + MeanSquareGap(b, a)) / 2;
}

}  // namespace curvecast::internal
