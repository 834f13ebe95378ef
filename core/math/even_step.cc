#include "curvecast/core/math/even_step.h"

#include <cmath>

namespace curvecast {

double EvenStep(double from, double to, uint64_t count, uint64_t i) {
  if (i == 0 || count <= 1) return from;
  if (i >= count - 1) return to;
  const auto index = static_cast<double>(i);
  const auto steps = static_cast<double>(count - 1);
  if (std::abs(to - from) <= internal::kWidestPlainRange) return from + (to - from) * index / steps;
  const double share = index / steps;
  return from * (1 - share) + to * share;
}

}  // namespace curvecast
