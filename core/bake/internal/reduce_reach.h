#pragma once

// What key reduction and path simplification share.

#include <algorithm>
#include <cmath>

#include "curvecast/core/result.h"

namespace curvecast::internal {

[[nodiscard]] inline Result<> CheckReductionTolerance(double tolerance) {
  if (std::isfinite(tolerance) && tolerance > 0) return {};
  return InvalidArgument("tolerance: must be finite and positive, got {}", tolerance);
}

// How far from `from` towards `limit` one piece reaches: the last `to` for which `fits(to)` was
// true, or else `good`, which is known to fit. Doubling and then halving the stride takes about
// 2 log n tries for a reach of n, and none of them looks further than 2 n.
template <typename Index, typename Fits>
Index FarthestReach(Index from, Index good, Index limit, Fits fits) {
  Index bad = good;
  while (good < limit) {
    bad = std::min(limit, from + 2 * (good - from));
    if (!fits(bad)) break;
    good = bad;
  }
  while (good + 1 < bad) {
    const Index middle = good + (bad - good) / 2;
    (fits(middle) ? good : bad) = middle;
  }
  return good;
}

}  // namespace curvecast::internal
