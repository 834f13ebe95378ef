#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "curvecast/core/curves/internal/arc_table.h"
#include "curvecast/core/math/internal/bucket_index.h"
#include "curvecast/core/result.h"

namespace curvecast::internal {

// Converts between places on a route and places on the splines under it, whose own tables it
// reads. Its size follows the number of legs alone. Immutable: share it freely between threads.
class LegTable {
 public:
  // A spline's table, or else a route's. It must outlive what is made from it.
  struct Leg {
    const ArcTable* spline;
    const LegTable* route;
    // `from` is within the length. So is `to`, or on a closed one at most a lap past `from`.
    double from;
    double to;
    bool reverse;
  };

  // A part of a leg that lies on one spline, and does not cross its seam.
  struct Stretch {
    const ArcTable* arc;
    // The route's distance at its beginning.
    double start;
    // The spline's distances and places, in the spline's order.
    double from;
    double to;
    bool reverse;
    Place first;
    Place last;
    // The route's segment at its beginning.
    int first_segment;
    // The leg that it came from, and which of that route's stretches. -1 for a spline.
    int leg;
    int inner;

    // The spline's distance at one of the route's.
    [[nodiscard]] double DistanceOn(double distance) const {
      return std::clamp(reverse ? to - (distance - start) : from + (distance - start), from, to);
    }
  };

  // What a look-up by distance needs of a stretch, in one cache line. Legs run either way at
  // random, so it has no branch.
  struct alignas(64) Slope {
    ArcTable::View arc;
    double start;
    double origin;
    double sign;

    // DistanceOn, except that rounding may take it just past the stretch.
    [[nodiscard]] double At(double distance) const {
      return origin + std::copysign(distance - start, sign);
    }
  };

  // A place on the spline of one stretch.
  struct Spot {
    size_t stretch;
    Place place;
  };

  // A segment of the route, as the part of a spline's segment from one `t` to another.
  struct Part {
    size_t stretch;
    int segment;
    double from_t;
    double to_t;
  };

  // There must be a leg. Fails if routes within routes come to too many stretches.
  [[nodiscard]] static Result<LegTable> Create(std::span<const Leg> legs, bool closed);

  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] int segment_count() const { return segment_count_; }
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
  [[nodiscard]] std::span<const Slope> slopes() const { return slopes_; }
  // The distance at which each leg begins, and then the length.
  [[nodiscard]] std::span<const double> leg_starts() const { return leg_starts_; }
  [[nodiscard]] size_t HeapBytes() const;

  // `distance` must be 0 or more, and less than the length.
  [[nodiscard, gnu::always_inline]] size_t StretchAt(double distance) const {
    return starts_.FindInSparse(distance);
  }

  // Takes any number. The place is good for a position, but at a joint may be on the wrong side.
  [[nodiscard, gnu::always_inline]] Spot RoughSpotAtDistance(double distance) const {
    if (distance > 0 && distance < length_) [[likely]] {
      const size_t index = StretchAt(distance);
      const Slope& slope = slopes_[index];
      const double on = slope.At(distance);
      if (slope.arc.IsInside(on)) [[likely]]
        return {index, slope.arc.PlaceInside(on)};
    }
    return SpotAtEdge(distance);
  }

  // The route's place, which at a joint is on the outgoing side.
  [[nodiscard]] Place PlaceOf(Spot spot) const;
  [[nodiscard]] Place PlaceAtU(double u) const;
  [[nodiscard]] Part PartOf(int segment) const;
  [[nodiscard]] Spot SpotOf(Place place) const;
  [[nodiscard]] double DistanceAt(Place place) const;

 private:
  // At or beyond an end of the route, or of the spline under it.
  [[nodiscard]] Spot SpotAtEdge(double distance) const;
  [[nodiscard]] static Part PartOf(const Stretch& stretch, size_t index, int segment);
  // Adds what `leg` has between two distances within its length.
  void AddWithinLap(const Leg& leg, int index, double from, double to);
  void Add(Stretch stretch);

  bool closed_ = false;
  double length_ = 0;
  double error_ = 0;
  int segment_count_ = 0;
  bool too_long_ = false;
  std::vector<Stretch> stretches_;
  std::vector<Slope> slopes_;
  std::vector<double> leg_starts_;
  // Of the stretches, and then the length.
  BucketIndex starts_;
};

}  // namespace curvecast::internal
