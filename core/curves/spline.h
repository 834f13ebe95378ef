#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "curvecast/core/curves/bezier.h"
#include "curvecast/core/curves/internal/arc_table.h"
#include "curvecast/core/curves/internal/batch.h"
#include "curvecast/core/curves/internal/bezier_range.h"
#include "curvecast/core/curves/internal/leg_table.h"
#include "curvecast/core/curves/internal/spline_joins.h"
#include "curvecast/core/curves/spline_spec.h"
#include "curvecast/core/math/box.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/vec.h"
#include "curvecast/core/result.h"

namespace curvecast {
namespace internal {
struct Parts;
}

// The angle of a 2D direction from +X towards +Y, in radians above -pi and up to pi.
[[nodiscard]] inline double HeadingOf(const Vec2& direction) {
  // Adding zero turns -0 into 0, so that due -X is always pi.
  return Atan2(direction[1] + 0.0, direction[0]);
}

// Where something on a spline is, and which way it goes.
template <typename T>
struct SplinePose {
  double u;
  T position;
  T direction;
};

// A curve with its arc length. Immutable: share it freely between threads. No query allocates.
//
// The parameter `u` runs from 0 to segment_count(), and a distance from 0 to length(). Outside
// those ranges they clamp on an open spline and wrap on a closed one, where the very end still
// stays the end. Not a number counts as 0, and so does an infinity on a closed spline.
//
// The length is within 1e-9 of itself, and conversions between `u` and distance are within 1e-8 of
// the length. A point that the spline passes through comes back bit for bit at its whole `u`, and
// so do the ends at the distances 0 and length().
//
// A route's spline, from Path::Join, reads those of its legs. Its segments are theirs, cut short
// where a leg ends within one.
template <Point T>
class Spline {
 public:
  // Fails, naming the field, for a number of points that does not suit the kind, a number that is
  // not finite, an `alpha` outside 0 to 1, or a curve so large that it overflows.
  [[nodiscard]] static Result<Spline> Create(const SplineSpec<T>& spec);

  [[nodiscard]] int segment_count() const { return segment_count_; }
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] double length() const { return length_; }
  // The estimated worst error of any distance, the length included.
  [[nodiscard]] double length_error() const { return route_ ? route_->legs.error() : arc_.error(); }
  // The memory that the spline holds.
  [[nodiscard]] size_t HeapBytes() const;

  // The part from `u` = i to i + 1. These require 0 <= i < segment_count().
  [[nodiscard]] BezierCurve<T> Segment(int i) const;
  [[nodiscard]] double SegmentLength(int i) const {
    return route_ ? DistanceAt(i + 1) - DistanceAt(i) : arc_.SegmentLength(i);
  }

  // The smallest box that holds the curve, found anew on each call. For built-in types only.
  [[nodiscard]] Box<T> Bounds() const;

  // The value in range that the queries take the given one for.
  [[nodiscard]] double NormalizeU(double u) const;
  [[nodiscard]] double NormalizeDistance(double distance) const;

  [[nodiscard]] double DistanceAt(double u) const;
  // Where segments stand still, this is the `u` at which the spline moves on; but distance 0 is
  // always `u` = 0.
  [[nodiscard]] double UAt(double distance) const;
  // The `u` or the distance that is a fraction, from 0 to 1, of the whole. Any query takes these.
  [[nodiscard]] double UOfFraction(double fraction) const;
  [[nodiscard]] double DistanceOfFraction(double fraction) const;

  [[nodiscard]] T At(double u) const;
  [[nodiscard]] T AtDistance(double distance) const;
  [[nodiscard]] T AtUFraction(double fraction) const { return At(UOfFraction(fraction)); }
  [[nodiscard]] T AtDistanceFraction(double fraction) const {
    return AtDistance(DistanceOfFraction(fraction));
  }

  // The derivative by `u`. At a corner it is the outgoing one, and at the end the incoming one.
  [[nodiscard]] T Tangent(double u) const;
  [[nodiscard]] T TangentAtDistance(double distance) const;

  // The unit tangent: a limit where the derivative vanishes, and that of the nearest moving segment
  // where a whole one stands still. If none moves it is +X, or zero for a type of your own.
  [[nodiscard]] T Direction(double u) const;
  [[nodiscard]] T DirectionAtDistance(double distance) const;

  // HeadingOf the direction. For two dimensions only.
  template <std::same_as<Vec2> Planar = T>
  [[nodiscard]] double Heading(double u) const {
    return HeadingOf(Direction(u));
  }
  template <std::same_as<Vec2> Planar = T>
  [[nodiscard]] double HeadingAtDistance(double distance) const {
    return HeadingOf(DirectionAtDistance(distance));
  }

  // UAt, AtDistance and DirectionAtDistance for the price of one look-up.
  [[nodiscard]] SplinePose<T> PoseAtDistance(double distance) const;

  // Batches give the same bits as single calls. `out` must be as long as the input.
  void At(std::span<const double> u, std::span<T> out) const;
  void AtDistance(std::span<const double> distances, std::span<T> out) const;
  void UAt(std::span<const double> distances, std::span<double> out) const;

  // A piece of `count` evenly spaced points, both ends included: `out[i]` is the point at
  // EvenStep(from_distance, to_distance, count, first + i).
  void BakeEven(double from_distance, double to_distance, uint64_t count, uint64_t first,
                std::span<T> out) const;
  // The same, evenly spaced in `u`.
  void BakeEvenInU(double from_u, double to_u, uint64_t count, uint64_t first,
                   std::span<T> out) const;

 private:
  friend struct internal::Parts;
  using Place = internal::Place;

  struct Route {
    internal::LegTable legs;
    // The spline under each stretch. None is a route.
    std::vector<std::shared_ptr<const Spline>> splines;
    // The terms of each. Empty unless all have them.
    std::vector<const T*> terms;
  };

  Spline() = default;
  void Build(internal::LegTable legs, std::vector<std::shared_ptr<const Spline>> splines);
  // `before` may be any spline. Segments that it has too are not fitted again.
  [[nodiscard]] Result<> Build(const SplineSpec<T>& spec, internal::Stages& stages,
                               const Spline* before = nullptr);
  void Measure(size_t count, bool closed, const Spline* before, internal::Stages& stages);

  [[nodiscard]] Place PlaceAtU(double u) const;
  [[nodiscard]] Place PlaceAtDistance(double distance) const;
  // The control points of a segment, or of its derivative. A route works them out in `room`.
  [[nodiscard]] std::span<const T> ControlPoints(int i, bool of_velocity,
                                                 internal::Polygon<T>& room) const;
  [[nodiscard, gnu::noinline]] SplinePose<T> AnyPoseAtDistance(double distance) const;
  [[nodiscard]] T PositionOnRoute(internal::LegTable::Spot spot) const;
  [[nodiscard]] T TangentOnRoute(Place place) const;
  [[nodiscard]] T DirectionOnRoute(internal::LegTable::Spot spot) const;
  void PositionsOnRoute(std::span<const double> distances, T* out) const;

  // These are not for a route.
  [[nodiscard]] T PositionAt(Place place) const;
  [[nodiscard]] T TangentAt(Place place) const;
  [[nodiscard]] T DirectionAt(Place place) const;
  [[nodiscard]] T DirectionAtStop(Place place) const;
  void PositionsAt(const internal::PlaceBlock& places, T* out) const;

  int segment_count_ = 0;
  bool closed_ = false;
  double length_ = 0;
  // A route has this, and none of the rest.
  std::shared_ptr<const Route> route_;
  internal::SegmentChain<T> chain_;
  internal::ArcTable arc_;
  // The segments as PositionFromTerms reads them. Empty above degree 3, where powers of `t` would
  // lose too many digits.
  std::vector<T> terms_;
  // The segments that do not stand still, in order.
  std::vector<int> moving_segments_;
};

extern template class Spline<double>;
extern template class Spline<Vec2>;
extern template class Spline<Vec3>;
extern template class Spline<Vec4>;

}  // namespace curvecast

#include "curvecast/core/curves/internal/route_impl.h"
#include "curvecast/core/curves/internal/spline_impl.h"
