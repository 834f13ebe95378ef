#include "curvecast/client/formats/import/outline.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {
namespace {

// A cubic over the angle a strays by (2/27) sin^6(a/4) / cos^2(a/4) of the radius: here 6.7e-8.
constexpr double kWidestPieceDegrees = 22.5;

double DegreesOf(double y, double x) { return Atan2(y, x) * (180 / kPi); }

}  // namespace

bool Outline::Moves() const {
  return std::any_of(points_.begin() + 1, points_.end(), [&](Vec2 p) { return p != start(); });
}

void Outline::LineTo(Vec2 to) {
  const Vec2 third = (to - end()) / 3;
  points_.insert(points_.end(), {end() + third, to - third, to});
}

void Outline::QuadraticTo(Vec2 control, Vec2 to) {
  CubicTo(control + (end() - control) / 3, control + (to - control) / 3, to);
}

void Outline::CubicTo(Vec2 first, Vec2 second, Vec2 to) {
  // An arc makes many of these from a few bytes.
  internal::Hold(3 * 2 * sizeof(Vec2));
  points_.insert(points_.end(), {first, second, to});
  curve_end_ = points_.size();
}

void Outline::Arc(const Affine& ellipse, double start_degrees, double sweep_degrees) {
  // The allowance keeps a quarter turn that is a rounding error too wide from gaining a piece.
  const double needed = std::ceil(std::abs(sweep_degrees) / kWidestPieceDegrees - 1e-6);
  const int pieces = needed > 1 ? static_cast<int>(needed) : 1;
  const Vec2 quarter = UnitAtDegrees(sweep_degrees / pieces / 4);
  const double handle_length = 4 * quarter[1] / (3 * quarter[0]);
  const auto handle = [&](Vec2 unit) {
    return ellipse.OfVector({-unit[1], unit[0]}) * handle_length;
  };
  Vec2 from = UnitAtDegrees(start_degrees);
  for (int i = 1; i <= pieces; ++i) {
    const Vec2 to = UnitAtDegrees(start_degrees + sweep_degrees * i / pieces);
    const Vec2 point = ellipse.OfPoint(to);
    CubicTo(end() + handle(from), point - handle(to), point);
    from = to;
  }
}

void Outline::ArcTo(Vec2 radii, double rotation_degrees, bool large, bool rising, Vec2 to) {
  if (to == end()) return;
  radii = {std::abs(radii[0]), std::abs(radii[1])};
  if (radii[0] == 0 || radii[1] == 0) return LineTo(to);

  // Work where the ellipse is a unit circle and the middle of the chord is the origin.
  const Vec2 half_chord = (to - end()) / 2;
  const Vec2 unturned = Affine::Turn(-rotation_degrees).OfVector(half_chord);
  const Vec2 half{unturned[0] / radii[0], unturned[1] / radii[1]};
  const double reach = Length(half);
  if (reach == 0) return LineTo(to);
  const Vec2 along = half / reach;
  const double sine = std::min(reach, 1.0);
  const double cosine = std::sqrt((1 - sine) * (1 + sine));
  const Vec2 centre = Vec2{-along[1], along[0]} * (large == rising ? -cosine : cosine);
  const Vec2 first = along * -sine - centre;
  const double short_way = 2 * DegreesOf(sine, cosine);
  const double sweep = large ? 360 - short_way : short_way;

  const Affine ellipse = Affine::Shift(end() + half_chord) * Affine::Turn(rotation_degrees) *
                         Affine::Scale(radii * std::max(reach, 1.0)) * Affine::Shift(centre);
  Arc(ellipse, DegreesOf(first[1], first[0]), rising ? sweep : -sweep);
  points_.back() = to;
}

double Outline::RoundingGap() const {
  FlatBox box;
  for (const Vec2& point : points_) box.Add(point);
  // Relative steps that add up to nothing on paper leave a gap of a few ulp.
  const double of_arithmetic = 1e-12 * std::max(Length(box.low), Length(box.high));
  if (rounding_ == 0) return of_arithmetic;
  // Each relative step adds its own error. Editors that keep five or six digits round large numbers
  // more coarsely than `rounding_` shows, and a gap that can be seen was meant.
  const double size = Length(box.high - box.low);
  const double of_digits = rounding_ * (1 + std::sqrt(static_cast<double>(points_.size()) / 3));
  return std::max({of_arithmetic, 5e-5 * size, std::min(of_digits, 2e-3 * size)});
}

void Outline::Close(double reach) {
  if (closed_) return;
  closed_ = true;
  reach = std::max(reach, RoundingGap());
  const auto is_near = [&](Vec2 point) { return Length(point - start()) <= reach; };
  // A loop needs a curve, or two lines.
  const size_t fewest = curve_end_ > 0 ? curve_end_ : 7;
  if (points_.size() < fewest || !is_near(end())) return LineTo(start());
  while (points_.size() > fewest && is_near(points_[points_.size() - 4])) {
    points_.resize(points_.size() - 3);
  }
  if (points_.size() == curve_end_) {
    // The handle moves with its point, which keeps the direction there.
    Vec2& handle = points_[points_.size() - 2];
    handle = start() + (handle - end());
    points_.back() = start();
  } else {
    points_.resize(points_.size() - 3);
    LineTo(start());
  }
}

void Outline::Enclose(const Affine& transform, FlatBox& box) const {
  box.Add(transform.OfPoint(start()));
  for (size_t i = 0; i + 3 < points_.size(); i += 3) {
    const auto at = [&](size_t k) { return transform.OfPoint(points_[i + k]); };
    box.Add(at(3));
    // The derivative is 3 (a t^2 + 2 b t + c), and an axis has its extremes at the roots.
    const Vec2 c = at(1) - at(0);
    const Vec2 b = at(2) - at(1) - c;
    const Vec2 a = at(3) - at(0) - (at(2) - at(1)) * 3;
    for (int axis = 0; axis < 2; ++axis) {
      const double root = std::sqrt(b[axis] * b[axis] - a[axis] * c[axis]);
      const double q = -b[axis] - std::copysign(root, b[axis]);
      for (const double t : {q / a[axis], c[axis] / q}) {
        if (t > 0 && t < 1) box.Add(at(0) + ((a * t + b * 3) * t + c * 3) * t);
      }
    }
  }
}

Result<> Outline::Write(const Affine& transform, v1::Spline& spline) const {
  const bool is_curved = curve_end_ > 0;
  spline.set_kind(is_curved ? v1::Spline::CUBIC : v1::Spline::LINEAR);
  spline.set_closed(closed_);
  const size_t count = points_.size() - (closed_ ? 1 : 0);
  internal::Hold(count / (is_curved ? 1 : 3) * 2 * sizeof(v1::SplinePoint));
  for (size_t i = 0; i < count; i += is_curved ? 1 : 3) {
    v1::SplinePoint& point = *spline.add_points();
    for (const double coordinate : transform.OfPoint(points_[i]).at) {
      if (!std::isfinite(coordinate)) return InvalidArgument("its coordinates overflow");
      // Adding zero turns -0 into 0.
      point.add_position(coordinate + 0.0);
    }
  }
  return {};
}

}  // namespace curvecast
