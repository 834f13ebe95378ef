#include "curvecast/core/bake/internal/breaks.h"

#include <algorithm>
#include <cmath>

namespace curvecast {

void Breaks::RepeatBy(Wrap wrap) {
  last_lap = wrap == Wrap::kClamp ? 0 : HUGE_VAL;
  first_lap = -last_lap;
  mirrored = wrap == Wrap::kPingPong;
}

double Breaks::LapOf(double x) const {
  const double period = at(last) - at(0);
  return period > 0 ? std::clamp(std::floor((x - at(0)) / period), first_lap, last_lap) : 0;
}

double Breaks::Next(double x, double to) const {
  const double start = at(0);
  const double end = at(last);
  const bool forward = to > x;
  const double near_lap = LapOf(x);
  double next = to;
  // Rounding may put `x` in the lap beside its own.
  for (const double lap : {near_lap - 1, near_lap, near_lap + 1}) {
    if (lap < first_lap || lap > last_lap) continue;
    const bool returning = mirrored && std::fmod(lap, 2) != 0;
    const auto in_order_of_travel = [&](size_t n) {
      const size_t i = forward ? n : last - n;
      return lap * (end - start) + (returning ? start + (end - at(last - i)) : at(i));
    };
    size_t low = 0;
    size_t high = last + 1;
    while (low < high) {
      const size_t middle = low + (high - low) / 2;
      const double there = in_order_of_travel(middle);
      if (forward ? there > x : there < x) {
        next = forward ? std::min(next, there) : std::max(next, there);
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }
  return next;
}

}  // namespace curvecast
