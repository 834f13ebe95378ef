#include "curvecast/core/motion/internal/path_range.h"

#include <cmath>

#include "curvecast/core/curves/internal/arc_table.h"

namespace curvecast::internal {

Result<PathRange> RangeOn(double length, bool closed, double from_distance,
                          std::optional<double> to_distance) {
  const double from = Normalize(from_distance, length, closed);
  const PathRange whole_lap = {from, from, true, length};
  if (!to_distance) return closed ? whole_lap : PathRange{from, length, false, length - from};
  const double to = Normalize(*to_distance, length, closed);
  // A whole lap given as from + length may wrap to just either side of where it began.
  const bool goes_round = std::abs(*to_distance - from_distance) > length / 2;
  if (closed && goes_round && std::abs(to - from) <= length * 1e-9) return whole_lap;
  if (closed && to < from) return PathRange{from, to, true, to + length - from};
  if (!closed && *to_distance < from_distance) {
    return InvalidArgument(
        "to_distance: must not be less than from_distance, {}, got {}; to go backwards, set "
        "reverse",
        from_distance, *to_distance);
  }
  return PathRange{from, to, false, to - from};
}

}  // namespace curvecast::internal
