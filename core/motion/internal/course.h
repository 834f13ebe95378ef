#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/mover.h"

namespace curvecast::internal {

// A number for each point, which is the same for points at the same position.
template <BuiltInPoint T>
[[nodiscard]] std::vector<uint64_t> Fingerprints(std::span<const T> points);

// A mover of any number of dimensions, measured along its path. Any thread may use it.
class Course {
 public:
  // `points` are the Fingerprints of the path's control points. Both must outlive this.
  Course(const Itinerary& timing, std::span<const uint64_t> points, bool is_closed,
         double lap_length)
      : itinerary(timing), fingerprints(points), closed(is_closed), length(lap_length) {}
  virtual ~Course() { delete knots_.load(); }

  // The itinerary's MonotonicPieces, which are found when first asked for, with no lock.
  [[nodiscard]] std::span<const Itinerary::Knot> Knots() const;

  // Between the itinerary's coordinate and a distance from 0 to `length`.
  [[nodiscard]] virtual double DistanceOf(double coordinate) const = 0;
  [[nodiscard]] virtual double CoordinateAt(double distance) const = 0;
  // The coordinate of the path's end.
  [[nodiscard]] virtual double Lap() const = 0;

  // It never falls as `point` rises, so the first of a closed B-spline's is negative.
  [[nodiscard]] virtual double DistanceOfPoint(size_t point) const = 0;
  // Whether a segment begins or ends there. A Bézier curve's handles are no joints.
  [[nodiscard]] virtual bool IsJoint(size_t point) const = 0;

  const Itinerary& itinerary;
  const std::span<const uint64_t> fingerprints;
  const bool closed;
  const double length;

 private:
  mutable std::atomic<const std::vector<Itinerary::Knot>*> knots_ = nullptr;
};

template <BuiltInPoint T>
class CourseOf final : public Course {
 public:
  CourseOf(const Mover<T>& mover, std::span<const uint64_t> points)
      : Course(Parts::Itinerary(mover), points, mover.path().spline().closed(),
               mover.path().spline().length()),
        path_(mover.path()),
        by_u_(Parts::Pace(mover) == Pace::kParameter) {}

  [[nodiscard]] double DistanceOf(double coordinate) const override;
  [[nodiscard]] double CoordinateAt(double distance) const override;
  [[nodiscard]] double Lap() const override;
  [[nodiscard]] double DistanceOfPoint(size_t point) const override;
  [[nodiscard]] bool IsJoint(size_t point) const override;

 private:
  const Path<T>& path_;
  bool by_u_;
};

extern template class CourseOf<double>;
extern template class CourseOf<Vec2>;
extern template class CourseOf<Vec3>;
extern template class CourseOf<Vec4>;

}  // namespace curvecast::internal
