#include "curvecast/core/tracks/internal/weights.h"

#include <cmath>
#include <limits>

namespace curvecast::internal {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// The Bézier less the wanted fraction, as a polynomial in the distance from `origin`.
struct Miss {
  double origin;
  double constant;
  double linear;
  double quadratic;
  double cubic;

  [[nodiscard]] double At(double r) const {
    return constant + (linear + (quadratic + cubic * r) * r) * r;
  }
  [[nodiscard]] double Rate(double r) const { return linear + (2 * quadratic + 3 * cubic * r) * r; }
};

// Time can stand still only at 0, 1/2 and 1, where a miss of 1e-16 is worth up to 1e-5 of the
// parameter. So the polynomial is taken about the nearest of them, where nothing cancels.
Miss MissNear(const Weights& weights, double fraction) {
  const double a = weights.leaving;
  const double b = weights.arriving;
  const double cubic = 3 * (a + b) - 2;
  if (fraction < 0.25) return {0, -fraction, 3 * a, 3 * ((1 - b) - 2 * a), cubic};
  if (fraction > 0.75) return {1, 1 - fraction, 3 * b, 3 * (2 * b - (1 - a)), cubic};
  return {0.5, 0.375 * (a - b) + (0.5 - fraction), 0.75 * ((1 - a) + (1 - b)), 1.5 * (b - a),
          cubic};
}

}  // namespace

Solution Solve(const Weights& weights, double fraction) {
  const Miss miss = MissNear(weights, fraction);
  double low = 0 - miss.origin;
  double high = 1 - miss.origin;
  double r = fraction - miss.origin;
  // Newton's method, which halves the bracket when a step would leave it. shaped_lanes.cc takes the
  // same steps on vectors. Change both together.
  for (int step = 0; step < kMostSolveSteps; ++step) {
    const double error = miss.At(r);
    if (error == 0) break;
    (error < 0 ? low : high) = r;
    const double rate = miss.Rate(r);
    const double newton = rate > 0 ? r - error / rate : low + (high - low) / 2;
    if (std::abs(newton - r) <= 2 * kEpsilon * std::abs(r)) break;
    const double next = newton > low && newton < high ? newton : low + (high - low) / 2;
    if (next == r) break;
    r = next;
  }
  return {miss.origin + r, miss.Rate(r)};
}

Solution SolveMoving(const Weights& weights, double fraction) {
  const Solution here = Solve(weights, fraction);
  if (here.pace > kEpsilon) return here;
  return Solve(weights, fraction < 0.75 ? fraction + kEpsilon : fraction - kEpsilon);
}

}  // namespace curvecast::internal
