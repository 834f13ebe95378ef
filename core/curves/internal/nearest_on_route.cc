#include "curvecast/core/curves/internal/nearest_on_route.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

// The distances of a route that a window covers, in order. The first is empty unless the window
// crosses the seam.
std::array<Box<double>, 2> Covered(const LegTable& legs, std::optional<DistanceWindow> window) {
  const double length = legs.length();
  const Box<double> none = {HUGE_VAL, -HUGE_VAL};
  const double reach = window && window->reach > 0 ? window->reach : 0;
  if (!window || reach >= (legs.closed() ? length / 2 : length)) return {none, {0, length}};
  const double around = Normalize(window->around, length, legs.closed());
  const double from = around - reach;
  const double to = around + reach;
  if (legs.closed() && from < 0) return {{{0, to}, {from + length, length}}};
  if (legs.closed() && to > length) return {{{0, to - length}, {from, length}}};
  return {none, {std::max(from, 0.0), std::min(to, length)}};
}

}  // namespace

double NearestOnRoute(const LegTable& legs, std::optional<DistanceWindow> window,
                      FunctionRef<double(size_t)> gap_to_middle,
                      FunctionRef<NearestOnStretch(size_t, DistanceWindow)> search) {
  const auto stretches = legs.stretches();
  Spend(stretches.size() / 8);
  // No answer is further off than this, which spares searching the stretches that are.
  double limit = HUGE_VAL;
  for (size_t i = 0; !window && i < stretches.size(); ++i)
    limit = std::min(limit, gap_to_middle(i));
  std::optional<double> best_gap;
  double best_u = 0;
  for (const Box<double>& covered : Covered(legs, window)) {
    for (size_t i = 0; i < stretches.size() && stretches[i].start <= covered.max; ++i) {
      const LegTable::Stretch& stretch = stretches[i];
      const double length = stretch.to - stretch.from;
      if (stretch.start + length < covered.min || gap_to_middle(i) - length * 0.501 > limit)
        continue;
      const double begin = stretch.DistanceOn(covered.min);
      const double end = stretch.DistanceOn(covered.max);
      const DistanceWindow part = {(begin + end) / 2, std::abs(end - begin) / 2};
      Spend(3);
      const NearestOnStretch found = search(i, part);
      // A route that passes one place twice finds it twice, to within rounding. The first wins.
      if (best_gap && !(found.gap < *best_gap - 1e-12 * (*best_gap + length))) continue;
      // A window that touches a closed spline's seam may find it by its other name.
      const ArcTable& arc = *stretch.arc;
      const bool is_beyond = std::abs(found.distance - part.around) > arc.length() / 2 * (1 + 1e-9);
      const double u = !is_beyond                     ? found.u
                       : found.distance < part.around ? arc.segment_count()
                                                      : 0;
      best_u = legs.PlaceOf({i, arc.PlaceAtU(u)}).u();
      best_gap = found.gap;
      limit = std::min(limit, found.gap);
    }
  }
  return best_u;
}

}  // namespace curvecast::internal
