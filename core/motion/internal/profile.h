#pragma once

#include <cstddef>
#include <vector>

#include "curvecast/core/internal/stages.h"

namespace curvecast::internal {

// A number that varies along a spline, such as a width. It is a monotone cubic over distance: it
// passes through each knot exactly, has a continuous slope, and stays between the knots on either
// side. It holds its value beyond the outer knots of an open spline, and runs from the last knot to
// the first on a closed one. Built by calling Begin, Add and Finish; immutable from there on.
class Profile {
 public:
  struct Knot {
    double u;
    double distance;
    double value;
  };

  // The whole spline.
  struct Range {
    double u;
    double distance;
    bool closed;
  };

  enum class Quantity {
    kNumber,
    // In radians. From the last knot to the first it goes the short way, give or take whole turns.
    kAngle,
    // Not a cubic: it holds each knot's value until the next knot.
    kSteps,
  };

  void Begin(Range range, size_t knot_count);
  // Knots come in order of travel; on a closed spline they may cross the seam. The differences of
  // their values must be finite.
  void Add(const Knot& knot);
  void Finish(Quantity quantity, Stages& stages);

  [[nodiscard]] bool empty() const { return knots_.empty(); }
  [[nodiscard]] size_t HeapBytes() const;

  // The value at a place within the range, given both ways. Requires a knot.
  [[nodiscard]] double At(double u, double distance) const;

 private:
  // The slopes at the ends of the piece between two knots, as multiples of its mean slope.
  struct Slopes {
    double start = 0;
    double end = 0;
  };

  void CloseLoop(Quantity quantity);
  void JoinSmoothly(size_t piece, size_t next_piece);

  // On a closed spline these run on past the seam, to the first knot again.
  std::vector<Knot> knots_;
  std::vector<Slopes> slopes_;
  Range range_{};
  bool steps_ = false;
};

}  // namespace curvecast::internal
