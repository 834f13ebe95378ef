#include "curvecast/core/tracks/wrap.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/internal/remainder.h"

// wrap-inl.h takes the same steps on vectors. Change both together.

namespace curvecast {
namespace {

// A sum just short of a loop's end can round up to it, and a loop never shows its end.
double ShortOf(double end, double time, double start) {
  return time < end ? time : std::nextafter(end, start);
}

}  // namespace

double Fold(Wrap wrap, double time, double span) {
  if (!(span > 0)) return 0;
  if (wrap == Wrap::kClamp) return time > 0 ? std::min(time, span) : 0;
  if (!std::isfinite(time)) return 0;
  if (wrap == Wrap::kLoop) {
    const double rest = Remainder(std::abs(time), span);
    return time < 0 && rest > 0 ? ShortOf(span, span - rest, 0) : rest;
  }
  const double rest = Remainder(std::abs(time), 2 * span);
  return rest > span ? span - (rest - span) : rest;
}

double FoldBetween(Wrap wrap, double time, double start, double end) {
  if (time >= start && time < end) return time;
  if (wrap == Wrap::kClamp) return time >= end ? end : start;
  const double span = end - start;
  const double folded = Fold(wrap, time - start, span);
  if (wrap == Wrap::kLoop) return ShortOf(end, start + folded, start);
  return folded == span ? end : std::min(start + folded, end);
}

int FoldDirection(Wrap wrap, double time, double start, double end) {
  if (time >= start && time < end) return 1;
  const double span = end - start;
  const double elapsed = time - start;
  if (wrap == Wrap::kClamp || !(span > 0) || !std::isfinite(elapsed)) return 0;
  if (wrap == Wrap::kLoop) return 1;
  const double rest = Remainder(std::abs(elapsed), 2 * span);
  const bool returning = elapsed < 0 ? rest > 0 && rest <= span : rest >= span;
  return returning ? -1 : 1;
}

}  // namespace curvecast
