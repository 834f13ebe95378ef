#pragma once

// The first half of arc length: from a segment's speed to the distance at any `t`.

#include <vector>

#include "curvecast/core/curves/internal/speed_kernels.h"

namespace curvecast::internal {

// What is seen of a segment's speed over an interval of `t`.
struct SpeedSamples {
  // At the nodes that were asked for.
  AtNodes speeds;
  // No speed in the interval is above this.
  double top_speed;
  // Whether the speed provably stays well away from zero. Where it does not, it may have a kink
  // that lies between the nodes.
  bool keeps_moving;
};

// A segment as arc length sees it, whatever the type of its points.
class SpeedSource {
 public:
  // `nodes` are shares of the way from `t0` to `t1`.
  virtual SpeedSamples Sample(double t0, double t1, const AtNodes& nodes) = 0;

 protected:
  ~SpeedSource() = default;
};

// The distance along one segment, as a Chebyshev series on each of several intervals of `t`.
class SpeedProfile {
 public:
  // Halves the worst interval until the error is negligible or there are `max_pieces` of them.
  SpeedProfile(SpeedSource& source, size_t max_pieces);

  [[nodiscard]] double length() const { return length_; }
  // The estimated error of any distance.
  [[nodiscard]] double error() const { return error_; }
  // For `t` from 0 to 1.
  [[nodiscard]] double DistanceAt(double t) const { return DistancesAt({t}, 1)[0]; }
  // The same for the first `count` of `t`.
  [[nodiscard]] Eight DistancesAt(const Eight& t, int count) const;

 private:
  struct Piece {
    double t0, t1;
    double length, error;
    // The distance from the segment's start, once the lengths before it are in term 0.
    Series series;
  };

  static Piece Integrate(SpeedSource& source, double t0, double t1);

  std::vector<Piece> pieces_;
  double length_ = 0;
  double error_ = 0;
};

}  // namespace curvecast::internal
