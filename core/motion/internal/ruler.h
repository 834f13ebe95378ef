#pragma once

#include "curvecast/core/motion/mover.h"

namespace curvecast::internal {

// A path of any number of dimensions, seen along the coordinate that a mover's pace is even in. On
// a closed path, coordinates run on into further laps. The path must outlive it.
class Ruler {
 public:
  virtual ~Ruler() = default;

  // As the path and its spline have them.
  [[nodiscard]] virtual double DistanceAt(double u) const = 0;
  [[nodiscard]] virtual double UAt(double distance) const = 0;
  [[nodiscard]] virtual double UOfPoint(size_t point) const = 0;

  // The coordinate of the end.
  [[nodiscard]] double lap() const { return by_u ? segment_count : length; }
  // A distance past the end is at the end.
  [[nodiscard]] double Of(const PathPlace& place) const;
  // Between a coordinate and a distance, both counting whole laps.
  [[nodiscard]] double DistanceOf(double coordinate) const;
  [[nodiscard]] double CoordinateAt(double distance) const;

  // Calls `visit` with each coordinate from `least` to `greatest` that is the place `coordinate`.
  template <typename Visit>
  void ForEachLap(double coordinate, double least, double greatest, Visit visit) const {
    const bool laps = closed && lap() > 0;
    const int first = laps ? static_cast<int>(std::floor(least / lap())) - 1 : 0;
    const int last = laps ? static_cast<int>(std::floor(greatest / lap())) : 0;
    for (int n = first; n <= last; ++n) {
      const double there = coordinate + n * lap();
      if (there >= least && there <= greatest) visit(there);
    }
  }

  bool by_u = false;
  bool closed = false;
  double length = 0;
  int segment_count = 0;
  size_t point_count = 0;
};

template <BuiltInPoint T>
class RulerOf final : public Ruler {
 public:
  explicit RulerOf(const Path<T>& path, bool along_u = false) : path_(path) {
    by_u = along_u;
    closed = path.spline().closed();
    length = path.spline().length();
    segment_count = path.spline().segment_count();
    point_count = path.point_count();
  }

  [[nodiscard]] double DistanceAt(double u) const override { return path_.spline().DistanceAt(u); }
  [[nodiscard]] double UAt(double distance) const override { return path_.spline().UAt(distance); }
  [[nodiscard]] double UOfPoint(size_t point) const override { return path_.UOfPoint(point); }

 private:
  const Path<T>& path_;
};

}  // namespace curvecast::internal
