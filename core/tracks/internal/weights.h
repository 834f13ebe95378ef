#pragma once

namespace curvecast::internal {

// Beside a triple root a step of Solve gains only a third, and so many of those are still enough.
inline constexpr int kMostSolveSteps = 100;

// The timing of a weighted Hermite piece. Its fraction of time is a cubic Bézier in a parameter,
// over 0, `leaving`, 1 - `arriving` and 1, which never falls while both weights are from 0 to 1.
struct Weights {
  double leaving;
  double arriving;
};

struct Solution {
  double parameter;  // From 0 to 1.
  double pace;       // The derivative of the fraction by the parameter.
};

// Where the Bézier reaches `fraction`, which is from 0 to 1.
[[nodiscard]] Solution Solve(const Weights& weights, double fraction);

// The same with a pace that is positive. Time stands still at a weight of 0, and halfway between
// two weights of 1. There this answers for the next instant, or at 1 for the one before.
[[nodiscard]] Solution SolveMoving(const Weights& weights, double fraction);

}  // namespace curvecast::internal
