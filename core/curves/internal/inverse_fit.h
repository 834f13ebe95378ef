#pragma once

// The second half of arc length: polynomials that give `t` from the distance.

#include <array>
#include <vector>

#include "curvecast/core/curves/internal/speed_profile.h"

namespace curvecast::internal {

// Of degree 7, lowest power first.
using InversePolynomial = std::array<double, 8>;

// Estrin's scheme, whose chain of dependent steps is half as long as Horner's. The vector code
// takes the same steps in the same order.
inline double Evaluate(const InversePolynomial& c, double x) {
  const double x2 = x * x;
  const double low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * x2;
  const double high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * x2;
  return low + high * (x2 * x2);
}

// A stretch of one segment.
struct FittedSpan {
  double t0, t1;
  // From the segment's start.
  double distance0, distance1;
  // Takes the share of the way from `distance0` to `distance1`, and rises from `t0` to `t1`.
  InversePolynomial t_of_share;
  // The estimated worst error, as a distance: the error in `t` is singular at a cusp.
  double error;
};

// Cuts a segment into spans, in order, by halving the worst one. A segment may use a few spans to
// be accurate for its own size. It uses more, up to `max_spans`, only to reach `needed_error`.
[[nodiscard]] std::vector<FittedSpan> FitInverse(const SpeedProfile& profile, double needed_error,
                                                 size_t max_spans);

// The share from 0 to 1 at which a span's polynomial reaches `t`.
[[nodiscard]] double ShareAt(const InversePolynomial& t_of_share, double t);

}  // namespace curvecast::internal
