#pragma once

#include <vector>

#include "curvecast/core/motion/internal/place_map.h"

namespace curvecast::internal {

// Takes a mover across an edit of itself or of its path.
class Carry {
 public:
  // Both must outlive this.
  Carry(const Course& was, const Course& is);

  // The time at which the new mover is where the old one is at `time_ms`, in the same lap and as
  // far into any wait. A place that the new range lacks becomes the nearest that it has. One that
  // has not set off is as long before its start, and one that has finished stays so, unless it now
  // has more passes. If `time_ms` itself will do, that is the answer.
  //
  // The answer stays in its lap when it is rounded as a number of the size of `clock_ms` is.
  [[nodiscard]] double At(double time_ms, double clock_ms) const;

 private:
  using Visit = Itinerary::Visit;

  // From a time in a forward pass of the old mover to one in a forward pass of the new.
  [[nodiscard]] double InPass(double time_ms) const;
  // How far the new mover's `coordinate` is from `place`, on whichever lap of a closed path.
  [[nodiscard]] double Gap(double coordinate, double place) const;
  // The new mover's visits to `place`, or else to the nearest place that it has. One at rest is
  // taken to a wait or a turn that it misses only by rounding.
  [[nodiscard]] std::vector<Visit> VisitsTo(double place, bool at_rest) const;
  // How far the old mover is into its stay at `coordinate`, from 0 to 1.
  [[nodiscard]] double ShareOfWait(double time_ms, double coordinate) const;

  const Course* was_;
  const Course* is_;
  PlaceMap places_;
  // Whether the two travel their paths in opposite directions.
  bool reversed_;
};

}  // namespace curvecast::internal
