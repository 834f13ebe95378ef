#pragma once

// Finds how fast each place on a path may be passed, whatever comes before and after it.

#include <optional>
#include <vector>

#include "curvecast/core/internal/function_ref.h"
#include "curvecast/core/internal/stages.h"
#include "curvecast/core/math/vec.h"

namespace curvecast::internal {

// What a driver meets at one `u`.
struct Ground {
  double distance;
  Vec4 direction;
  double curvature;
  // The speed limit. Infinite if there is none.
  double limit;
};

// Between two of these, the square of the greatest speed is linear in distance.
struct SpeedCap {
  double distance;
  double square;
};

// The stretch to be driven, in the path's own direction. On a closed path its distances and `u` run
// on past the seam.
struct DriveRange {
  double from;
  double to;
  double from_u;
  double to_u;
  // Of the whole path.
  int segment_count;
  double length;
  // Whether its end runs on into its beginning. Otherwise it is at rest at both.
  bool circles;
  // Other distances at which it is at rest, in order.
  std::vector<double> rests;
  double top_speed;
  std::optional<double> cornering;
  bool has_limit;
};

class SpeedCapFinder {
 public:
  using Survey = FunctionRef<Ground(double u)>;

  // Each call takes the same range, and a survey of the same path.
  void Find(const DriveRange& range, Survey survey, Stages& stages);

  // In order from `from` to `to`, once Find has returned without a pause. Two may share a distance.
  [[nodiscard]] const std::vector<SpeedCap>& caps() const { return caps_; }

 private:
  class Walk;

  std::vector<SpeedCap> caps_;
  size_t rests_passed_ = 0;
  int segments_passed_ = 0;
  // The ends of the segments that move, for the corners between them.
  struct End {
    Vec4 direction;
    double segment_length;
  };
  std::optional<End> first_;
  std::optional<End> last_;
};

}  // namespace curvecast::internal
