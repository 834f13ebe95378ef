#pragma once

#include <atomic>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/internal/way.h"

namespace curvecast::internal {

// Two places are one if they differ by no more than this share of a lap, through rounding.
inline constexpr double kRoundingShare = 1e-13;

// A mover of any number of dimensions, measured along its path. Any thread may use it. A carriage's
// coordinates and distances are its leader's.
class Course {
 public:
  using Visit = Itinerary::Visit;

  // `path` is the mover's. Both must outlive this.
  template <BuiltInPoint T>
  Course(const Mover<T>& mover, const Way& path)
      : itinerary(Parts::Itinerary(mover)),
        layout(Parts::Layout(mover)),
        way(path),
        shift(Parts::Shift(mover)) {}
  ~Course() { delete knots_.load(); }

  // The itinerary's MonotonicPieces, which are found when first asked for, with no lock.
  [[nodiscard]] std::span<const Itinerary::Knot> Knots() const;

  // Between the itinerary's coordinate and a distance within the way's length.
  [[nodiscard]] double DistanceOf(double coordinate) const;
  [[nodiscard]] double CoordinateAt(double distance) const;
  // The coordinate of the path's end.
  [[nodiscard]] double Lap() const {
    return layout.by_u ? way.ruler().segment_count : way.length();
  }

  // How far `coordinate` is from `place`, on whichever lap of a closed path.
  [[nodiscard]] double Gap(double coordinate, double place) const;
  // The visits to the coordinate `place`, or else to the nearest place that it has. One at rest is
  // taken to a wait or a turn that it misses only by rounding.
  [[nodiscard]] std::vector<Visit> VisitsTo(double place, bool at_rest) const;
  // How far a forward pass is, at `time_ms`, into its stay at `coordinate`, from 0 to 1.
  [[nodiscard]] double ShareOfWait(double time_ms, double coordinate) const;

  // The first of VisitsTo the finite `distance`, in the time of a pass. Where the range has that
  // very distance, counting laps, the same place in another lap is passed over.
  [[nodiscard]] Visit FirstVisitTo(double distance) const;
  // When that begins, by the mover's clock.
  [[nodiscard]] double TimeAt(double distance) const;

  const Itinerary& itinerary;
  const MoverLayout& layout;
  const Way& way;
  // From the leader's distance to a carriage's.
  const double shift;

 private:
  mutable std::atomic<const std::vector<Itinerary::Knot>*> knots_ = nullptr;
};

}  // namespace curvecast::internal
