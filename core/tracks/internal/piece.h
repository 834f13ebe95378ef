#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "curvecast/core/math/internal/arc.h"
#include "curvecast/core/math/internal/pairs.h"
#include "curvecast/core/tracks/internal/weights.h"
#include "curvecast/core/tracks/key.h"

// The meaning of a key, shared by TrackView and Track so that they give the same bits.
namespace curvecast::internal {

// How a piece is worked out.
enum class Form : std::uint8_t {
  kLinear,  // Also a piece that holds its value.
  kCubic,
  kEased,
  kWeighted,  // A cubic in a parameter, which its Weights find from the fraction.
};

// A track from one key up to the next, as a polynomial in the fraction of that time. Weights are
// kept apart, since they would cost every piece another cache line.
template <Point T>
struct alignas(64) Piece {
  // Vector code loads four numbers from a Vec3, so a number must follow each of these four.
  T value;
  T linear;     // For a slerp, the rotation that it arrives at.
  T quadratic;  // For a slerp, its Arc's `across`.
  T cubic;      // For a slerp, the first component is its Arc's angle.
  double start_ms;
  // Infinite for a piece that holds its value, which keeps its fraction at 0.
  double length_ms;
  Ease ease;
  Form form;
  bool rotation;

  [[nodiscard]] bool is_cubic() const { return form == Form::kCubic || form == Form::kWeighted; }

  [[nodiscard]] double Fraction(double time_ms) const { return (time_ms - start_ms) / length_ms; }

  [[nodiscard, gnu::always_inline]] T Line(double s) const {
    return ByPairs<T>([&](auto axes) { return axes(value) + axes(linear) * s; });
  }

  [[nodiscard, gnu::always_inline]] T Cubic(double s) const {
    return ByPairs<T>([&](auto axes) {
      return axes(value) + (axes(linear) + (axes(quadratic) + axes(cubic) * s) * s) * s;
    });
  }

  // At the progress of an ease, the parameter of a weighted cubic, or else the fraction.
  [[nodiscard, gnu::always_inline]] T AtProgress(double s) const {
    return is_cubic() ? Cubic(s) : Line(s);
  }

  // ValueAt, for a plain polynomial.
  [[nodiscard, gnu::always_inline]] T AtFraction(double fraction) const {
    return fraction == 0 ? value : AtProgress(fraction);
  }

  // 0 for a cubic. Only for a rotation.
  [[nodiscard]] double arc_angle() const requires std::same_as<T, Vec4> {
    return is_cubic() ? 0 : cubic[0];
  }

  [[nodiscard]] T CubicRate(double s) const {
    return linear + (quadratic * 2.0 + cubic * (3 * s)) * s;
  }
};

// ValueAt and RateAt for a piece of a rotation track.
[[nodiscard]] Quaternion RotationAt(const Piece<Vec4>& piece, const Weights* weights,
                                    double fraction);
[[nodiscard]] Vec4 RotationRateAt(const Piece<Vec4>& piece, const Weights* weights,
                                  double fraction);

// The rotation for a value of a piece's cubic.
[[nodiscard]] Quaternion CubicRotation(const Piece<Vec4>& piece, const Vec4& raw);

// `weights` is read only for Form::kWeighted. track_batch.cc and shaped_lanes.cc take the same
// steps on vectors. Change them together.
template <Point T>
inline T ValueAt(const Piece<T>& piece, const Weights* weights, double fraction) {
  if constexpr (std::same_as<T, Vec4>) {
    if (piece.rotation) return RotationAt(piece, weights, fraction);
  }
  // Adding zero would lose the sign of -0, and may change a value of a user's own type.
  if (fraction == 0) return piece.value;
  if (piece.form == Form::kLinear) return piece.Line(fraction);
  if (piece.form == Form::kEased) return piece.Line(Eased(piece.ease, fraction));
  return piece.Cubic(piece.form == Form::kCubic ? fraction : Solve(*weights, fraction).parameter);
}

// The derivative of ValueAt by `fraction`.
template <Point T>
T RateAt(const Piece<T>& piece, const Weights* weights, double fraction) {
  if constexpr (std::same_as<T, Vec4>) {
    if (piece.rotation) return RotationRateAt(piece, weights, fraction);
  }
  if (piece.form == Form::kLinear) return piece.linear;
  if (piece.form == Form::kEased) return piece.linear * EaseRate(piece.ease, fraction);
  if (piece.form == Form::kCubic) return piece.CubicRate(fraction);
  const Solution moving = SolveMoving(*weights, fraction);
  return piece.CubicRate(moving.parameter) / moving.pace;
}

// Whether time passes between key `i` and a next one: it is neither the last nor before a jump.
template <Point T>
bool Lasts(std::span<const Key<T>> keys, std::size_t i) {
  return i + 1 < keys.size() && keys[i].time_ms < keys[i + 1].time_ms;
}

// Whether the short way from rotation `from` leads to the negative of `to`. They have any length.
// False if they are half a turn apart, where neither way is shorter.
[[nodiscard]] bool HaveOppositeSigns(const Vec4& from, const Vec4& to);

// `quantity`, which has the sign of the key `owner`, in the sign of the key `reference`. Only a
// rotation has two signs.
template <Point T>
T InSignOf(const Key<T>& reference, const Key<T>& owner, const T& quantity, bool rotation) {
  if constexpr (std::same_as<T, Vec4>) {
    if (rotation && HaveOppositeSigns(reference.value, owner.value)) return Vec4{} - quantity;
  }
  return quantity;
}

// The value of `neighbour`, as the short way from `key` reaches it.
template <Point T>
T ValueBeside(const Key<T>& key, const Key<T>& neighbour, bool rotation) {
  return InSignOf(key, neighbour, neighbour.value, rotation);
}

// The slope across a loop's seam, at the first key or else the last, times `length_ms`.
template <Point T>
T SeamTangent(std::span<const Key<T>> keys, bool at_first, double length_ms, bool rotation) {
  const Key<T>& first = keys.front();
  const Key<T>& last = keys.back();
  const Key<T>& before = keys[keys.size() - 2];
  const T leaving = ValueBeside(first, keys[1], rotation) - first.value;
  const T arriving = last.value - ValueBeside(last, before, rotation);
  // Halved, since two intervals may overflow where one does not.
  const double half_ms =
      (keys[1].time_ms - first.time_ms) / 2 + (last.time_ms - before.time_ms) / 2;
  const double share = length_ms / half_ms / 2;
  // A whole turn ends on the negative of its first key.
  if (at_first) return (leaving + InSignOf(first, last, arriving, rotation)) * share;
  return (InSignOf(last, first, leaving, rotation) + arriving) * share;
}

// The Catmull-Rom slope at key `i`, times `length_ms`. A rotation's is in the sign of that key.
template <Point T>
T CubicTangent(std::span<const Key<T>> keys, std::size_t i, double length_ms,
               TrackOptions options) {
  const bool on_seam = options.smooth_loop && (i == 0 || i + 1 == keys.size());
  if (on_seam && Lasts(keys, 0) && Lasts(keys, keys.size() - 2)) {
    return SeamTangent(keys, i == 0, length_ms, options.rotation);
  }
  const Key<T>& before = keys[i > 0 && Lasts(keys, i - 1) ? i - 1 : i];
  const Key<T>& after = keys[Lasts(keys, i) ? i + 1 : i];
  const T change = ValueBeside(keys[i], after, options.rotation) -
                   ValueBeside(keys[i], before, options.rotation);
  return change * (length_ms / (after.time_ms - before.time_ms));
}

// The weights of the piece that starts at key `i`.
template <Point T>
Weights WeightsOf(std::span<const Key<T>> keys, std::size_t i) {
  if (keys[i].interp != Interp::kHermite || !Lasts(keys, i)) return {kPlainWeight, kPlainWeight};
  return {keys[i].out_weight, keys[i + 1].in_weight};
}

// The cubic that starts at key `i`, which lasts.
template <Point T>
Piece<T> MakeCubicPiece(std::span<const Key<T>> keys, std::size_t i, TrackOptions options) {
  const Key<T>& key = keys[i];
  const Key<T>& next = keys[i + 1];
  const double length_ms = next.time_ms - key.time_ms;
  const Weights weights = WeightsOf(keys, i);
  const auto tangent = [&](std::size_t at, const std::optional<T>& slope, double weight) -> T {
    if (key.interp == Interp::kCubic) return CubicTangent(keys, at, length_ms, options);
    if (!slope) return key.value * 0.0;
    return *slope * (3 * weight * length_ms);
  };
  const T leaving = tangent(i, key.out_slope, weights.leaving);
  // As in glTF, kHermite takes a rotation's signs as they are given.
  const bool short_way = options.rotation && key.interp == Interp::kCubic;
  const T arriving =
      InSignOf(key, next, tangent(i + 1, next.in_slope, weights.arriving), short_way);
  const T change = ValueBeside(key, next, short_way) - key.value;
  const T cubic = (leaving - change) + (arriving - change);
  const T quadratic = (change - leaving) - cubic;
  const bool plain = weights.leaving == kPlainWeight && weights.arriving == kPlainWeight;
  const Form form = plain ? Form::kCubic : Form::kWeighted;
  return {key.value, leaving,  quadratic, cubic,           key.time_ms,
          length_ms, key.ease, form,      options.rotation};
}

// The piece that starts at key `i`.
template <Point T>
inline Piece<T> MakePiece(std::span<const Key<T>> keys, std::size_t i, TrackOptions options) {
  const Key<T>& key = keys[i];
  const bool holds = key.interp == Interp::kStep || !Lasts(keys, i);
  if (!holds && key.interp >= Interp::kCubic) return MakeCubicPiece(keys, i, options);

  constexpr double kForever = std::numeric_limits<double>::infinity();
  const T zero = key.value * 0.0;
  const Key<T>& next = holds ? key : keys[i + 1];
  const double length_ms = holds ? kForever : next.time_ms - key.time_ms;
  const Form form = !holds && key.interp == Interp::kEased ? Form::kEased : Form::kLinear;
  if constexpr (std::same_as<T, Vec4>) {
    if (options.rotation) {
      const Quaternion from = Normalized(key.value);
      const Quaternion to = Normalized(next.value);
      const Arc arc = ShortArc(from, to);
      return {from, to, arc.across, {arc.angle}, key.time_ms, length_ms, key.ease, form, true};
    }
  }
  return {key.value, next.value - key.value, zero, zero, key.time_ms, length_ms, key.ease, form,
          false};
}

}  // namespace curvecast::internal
