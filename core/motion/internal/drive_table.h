#pragma once

#include <vector>

#include "curvecast/core/math/internal/bucket_index.h"

namespace curvecast::internal {

// One pass of a driving mover, without its waits, as phases of constant acceleration. Built by
// calling Add and then Finish; immutable from there on.
class DriveTable {
 public:
  // Speeds are per millisecond, and negative towards smaller distances.
  struct Motion {
    double distance;
    double speed;
  };

  // The first call gives the start. Each later one ends a phase, or with `extends` moves the end of
  // the last phase there.
  void Add(Motion motion, bool extends);
  void Finish(Stages& stages);

  [[nodiscard]] double duration_ms() const { return duration_ms_; }

  // `time_ms` must be 0 or more.
  [[nodiscard]] Motion At(double time_ms) const {
    if (!(time_ms < duration_ms())) return knots_.back().motion;
    const Knot& knot = knots_[times_.Find(time_ms)];
    const double since_ms = time_ms - knot.time_ms;
    const double speed = knot.motion.speed + knot.acceleration * since_ms;
    return {knot.motion.distance + (knot.motion.speed + speed) * 0.5 * since_ms, speed};
  }

  // Start loading what At reads, in two steps: the second reads what the first loads.
  void PrefetchBucket(double time_ms) const;
  void PrefetchPhase(double time_ms) const;

  // The reverse of At. A distance beyond an end counts as that end.
  [[nodiscard]] double TimeAt(double distance) const;

 private:
  struct Knot {
    double time_ms;
    Motion motion;
    // Until the next knot.
    double acceleration;
  };

  std::vector<Knot> knots_;
  BucketIndex times_;
  double duration_ms_ = 0;
};

}  // namespace curvecast::internal
