#pragma once

#include <vector>

#include "curvecast/core/motion/internal/course.h"
#include "curvecast/core/motion/internal/place_map.h"

namespace curvecast::internal {

// Takes a mover across an edit of itself or of its path.
class Carry {
 public:
  // Both must outlive this. `by_ends` is as for PlaceMap.
  Carry(const Course& was, const Course& is, bool by_ends = false);

  // The time at which the new mover is where the old one is at `time_ms`, in the same lap and as
  // far into any wait. A place that the new range lacks becomes the nearest that it has. One that
  // has not set off is as long before its start, and one that has finished stays so, unless it now
  // has more passes. If `time_ms` itself will do, that is the answer.
  //
  // The answer stays in its lap when it is rounded as a number of the size of `clock_ms` is.
  [[nodiscard]] double At(double time_ms, double clock_ms) const;

 private:
  using Visit = Itinerary::Visit;

  // At, in mirrored time.
  [[nodiscard]] double Mirrored(double time_ms, double clock_ms) const;
  // From a time in a forward pass of the old mover to one in a forward pass of the new.
  [[nodiscard]] double InPass(double time_ms) const;

  const Course* was_;
  const Course* is_;
  PlaceMap places_;
  // Whether the two travel their paths in opposite directions.
  bool reversed_;
};

}  // namespace curvecast::internal
