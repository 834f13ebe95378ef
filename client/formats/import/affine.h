#pragma once

#include <cmath>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/vec.h"

namespace curvecast {

// The unit vector at an angle from +X towards +Y. Exact at whole quarter turns.
[[nodiscard]] inline Vec2 UnitAtDegrees(double degrees) {
  const double turn = std::fmod(degrees, 360);
  const double radians = turn * (kPi / 180);
  const Vec2 unit{Cos(radians), Sin(radians)};
  if (std::fmod(turn, 90) != 0) return unit;
  return {std::round(unit[0]), std::round(unit[1])};
}

// A map of the plane, given by where it takes the two axes and the origin.
struct Affine {
  Vec2 x_axis{1, 0};
  Vec2 y_axis{0, 1};
  Vec2 origin{0, 0};

  [[nodiscard]] static Affine Shift(Vec2 offset) { return {.origin = offset}; }
  [[nodiscard]] static Affine Scale(Vec2 factors) { return {{factors[0], 0}, {0, factors[1]}}; }
  [[nodiscard]] static Affine Turn(double degrees) {
    const Vec2 unit = UnitAtDegrees(degrees);
    return {unit, {-unit[1], unit[0]}};
  }

  [[nodiscard]] Vec2 OfVector(Vec2 v) const { return x_axis * v[0] + y_axis * v[1]; }
  [[nodiscard]] Vec2 OfPoint(Vec2 p) const { return OfVector(p) + origin; }

  // Applies `inner` first.
  [[nodiscard]] Affine operator*(const Affine& inner) const {
    return {OfVector(inner.x_axis), OfVector(inner.y_axis), OfPoint(inner.origin)};
  }

  // The same map, with `centre` in the place of the origin.
  [[nodiscard]] Affine About(Vec2 centre) const {
    return Shift(centre) * *this * Shift(centre * -1);
  }
};

}  // namespace curvecast
