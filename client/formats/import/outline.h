#pragma once

#include <algorithm>
#include <vector>

#include "curvecast/client/formats/import/affine.h"
#include "curvecast/core/result.h"

namespace curvecast {
namespace v1 {
class Spline;
}

// A box along the axes, which is empty at first.
struct FlatBox {
  Vec2 low{HUGE_VAL, HUGE_VAL};
  Vec2 high{-HUGE_VAL, -HUGE_VAL};

  [[nodiscard]] bool empty() const { return !(low[0] <= high[0]); }
  void Add(Vec2 point) {
    low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
    high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
  }
};

// An unbroken run of lines, Béziers and elliptical arcs, each starting where the last one ended.
// Lines and Béziers are kept exactly. An arc becomes cubics that stray from it by at most
// kArcTolerance of its larger radius.
class Outline {
 public:
  static constexpr double kArcTolerance = 1e-7;

  explicit Outline(Vec2 start) : points_{start} {}

  [[nodiscard]] Vec2 start() const { return points_.front(); }
  [[nodiscard]] Vec2 end() const { return points_.back(); }
  [[nodiscard]] bool closed() const { return closed_; }
  // Whether it is anything more than a point.
  [[nodiscard]] bool Moves() const;

  void LineTo(Vec2 to);
  void QuadraticTo(Vec2 control, Vec2 to);
  void CubicTo(Vec2 first, Vec2 second, Vec2 to);

  // An arc of the ellipse that `ellipse` makes of the unit circle, which should start at end().
  // The sweep is at most a whole turn either way.
  void Arc(const Affine& ellipse, double start_degrees, double sweep_degrees);

  // An arc as SVG gives it. Radii that are too small to reach grow together, a zero radius makes a
  // line, and an arc to end() is nothing.
  void ArcTo(Vec2 radii, double rotation_degrees, bool large, bool rising, Vec2 to);

  // Says that the coordinates were rounded to multiples of `step`.
  void set_rounding(double step) { rounding_ = step; }

  // Makes a loop, after which nothing may be added. A gap wider than both `reach` and rounding is
  // bridged with a line. A narrower one is closed by moving the end, and so is one that the last
  // line bridges, since either would make two corners.
  void Close(double reach = 0);

  // Widens `box` to hold the outline as `transform` places it.
  void Enclose(const Affine& transform, FlatBox& box) const;

  // Fills an empty `spline` with the outline as `transform` places it: LINEAR if it has only lines,
  // and otherwise CUBIC. Needs Moves(). Fails if a coordinate is not finite.
  [[nodiscard]] Result<> Write(const Affine& transform, v1::Spline& spline) const;

 private:
  [[nodiscard]] double RoundingGap() const;

  // The start, then three for each segment.
  std::vector<Vec2> points_;
  // How many of `points_` there were after the last curve.
  size_t curve_end_ = 0;
  double rounding_ = 0;
  bool closed_ = false;
};

}  // namespace curvecast
