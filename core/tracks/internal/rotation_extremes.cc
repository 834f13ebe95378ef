#include "curvecast/core/tracks/internal/rotation_extremes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/internal/key_checks.h"

namespace curvecast::internal {
namespace {

// Coefficients from the constant up.
using Polynomial = std::array<double, 9>;

bool IsNegativeAt(const Polynomial& polynomial, double s) {
  double sum = 0;
  for (std::size_t i = polynomial.size(); i-- > 0;) sum = sum * s + polynomial[i];
  return sum < 0;
}

// Where `polynomial` changes sign between 0 and 1, in order. It does so at most once between two
// such places of its derivative.
std::vector<double> SignChanges(const Polynomial& polynomial) {
  if (polynomial == Polynomial{}) return {};
  Polynomial derivative = {};
  for (std::size_t i = 1; i < polynomial.size(); ++i) {
    derivative[i - 1] = polynomial[i] * static_cast<double>(i);
  }
  std::vector<double> ends = SignChanges(derivative);
  ends.push_back(1);

  std::vector<double> changes;
  double start = 0;
  for (double high : ends) {
    double low = std::exchange(start, high);
    const bool rising = IsNegativeAt(polynomial, low);
    if (rising == IsNegativeAt(polynomial, high)) continue;
    for (int step = 0; step < 45; ++step) {
      const double middle = (low + high) / 2;
      (IsNegativeAt(polynomial, middle) == rising ? low : high) = middle;
    }
    changes.push_back(low);
  }
  return changes;
}

// A component of p / |p| turns where p'[axis] (p . p) - p[axis] (p . p') is zero.
std::vector<Quaternion> CubicExtremes(const Piece<Vec4>& piece) {
  std::array<Vec4, 4> p = {piece.value, piece.linear, piece.quadratic, piece.cubic};
  const double scale = std::max({SizeOf(p[0]), SizeOf(p[1]), SizeOf(p[2]), SizeOf(p[3])});
  for (Vec4& coefficient : p) coefficient = coefficient / scale;

  std::vector<Quaternion> extremes;
  for (int axis = 0; axis < 4; ++axis) {
    Polynomial turning = {};
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        if (i == j) continue;
        for (int k = 0; k < 4; ++k)
          turning[i + j + k - 1] += (i - j) * p[i][axis] * Dot(p[j], p[k]);
      }
    }
    for (const double s : SignChanges(turning)) {
      // What is left of a quaternion that passes through zero is rounding, and points anywhere.
      const Vec4 raw = piece.Cubic(s);
      if (SizeOf(raw) > scale * 1e-9) extremes.push_back(Normalized(raw));
    }
  }
  return extremes;
}

// Each component of a slerp is a sine wave in the angle turned.
std::vector<Quaternion> SlerpExtremes(const Piece<Vec4>& piece) {
  const Quaternion& from = piece.value;
  const Quaternion& to = piece.linear;
  const Vec4 rate = SlerpRate(from, to, 0);
  const double angle = Length(rate);
  const auto reach = piece.form == Form::kEased ? EaseBounds(piece.ease) : std::pair(0.0, 1.0);
  std::vector<Quaternion> extremes = {Slerp(from, to, reach.first), Slerp(from, to, reach.second)};
  if (angle == 0) return extremes;
  for (int axis = 0; axis < 4; ++axis) {
    const double crest = Atan2(rate[axis] / angle, from[axis]);
    for (const double turned : {crest - kPi, crest, crest + kPi}) {
      const double t = turned / angle;
      if (t > reach.first && t < reach.second) extremes.push_back(Slerp(from, to, t));
    }
  }
  return extremes;
}

}  // namespace

std::vector<Quaternion> RotationExtremes(const Piece<Vec4>& piece) {
  if (std::isinf(piece.length_ms)) return {};
  return piece.is_cubic() ? CubicExtremes(piece) : SlerpExtremes(piece);
}

}  // namespace curvecast::internal
