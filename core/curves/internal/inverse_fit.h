#pragma once

// Arc length for one segment: its length, and polynomials that give `t` from the distance.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "curvecast/core/curves/internal/span_lanes.h"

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
  // From the segment's start. It ends where the next one begins.
  double distance;
  // Takes the share of the way along the span. It rises.
  InversePolynomial t_of_share;
};

struct SegmentFit {
  double length = 0;
  // Estimates of the worst errors, as distances: the error in `t` is singular at a cusp.
  double length_error = 0;
  double error = 0;
};

// Cuts segments into spans by halving the worst ones. It keeps its memory from one to the next.
class InverseFitter {
 public:
  // A segment may use a few spans to be accurate for its own size. It uses more, in proportion to
  // its `degree`, only to be within kTolerance of `whole_length`, or of its own if that is longer.
  [[nodiscard]] SegmentFit Fit(SpeedSource& source, int degree, double whole_length);
  // Those of the last fit, in order.
  [[nodiscard]] std::span<const FittedSpan> spans() const { return spans_; }

  // The promise is 1e-8.
  static constexpr double kTolerance = 3e-9;

 private:
  struct Piece {
    double t1;
    double length;
    double length_error;
    double error;
    InversePolynomial t_of_share;
    // The piece that follows it, or 0 at the end.
    uint32_t next;
    // Whether it only adds to the length of the span before it.
    bool continues;
  };

  void SplitForInverse(SpeedSource& source, double whole_length, size_t most);
  void SplitForLength(SpeedSource& source, size_t most);
  // Sets `chosen_` to those whose `error` is over `least`, and not far below the worst.
  void ChooseWorst(double Piece::*error, double least);
  void HalveChosen(SpeedSource& source, bool for_length);
  [[nodiscard]] double Total(double Piece::*quantity) const;
  void Take(size_t lane, Piece& piece) const;

  SpanLanes lanes_;
  std::vector<Piece> pieces_;
  std::vector<uint32_t> chosen_;
  std::vector<FittedSpan> spans_;
};

// The share from 0 to 1 at which a span's polynomial reaches `t`.
[[nodiscard]] double ShareAt(const InversePolynomial& t_of_share, double t);

}  // namespace curvecast::internal
