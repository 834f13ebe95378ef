#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast::internal {

bool HaveOppositeSigns(const Vec4& from, const Vec4& to) {
  if (const double dot = Dot(from, to); dot > 0 && std::isnormal(dot)) return false;
  // Above the rounding of keys that were once floats, which must not reverse a spin in half turns.
  constexpr double kHalfTurnTie = 1e-6;
  // Normalised, since the product of the keys themselves may overflow or vanish.
  return Dot(Normalized(from), Normalized(to)) < -kHalfTurnTie;
}

Quaternion RotationAt(const Piece<Vec4>& piece, const Weights* weights, double fraction) {
  if (!piece.is_cubic()) {
    if (fraction == 0) return piece.value;
    const bool eased = piece.form == Form::kEased;
    return AlongArc(piece.value, {piece.quadratic, piece.arc_angle()},
                    eased ? Eased(piece.ease, fraction) : fraction);
  }
  if (fraction == 0) return Normalized(piece.value);
  const bool weighted = piece.form == Form::kWeighted;
  return CubicRotation(piece,
                       piece.Cubic(weighted ? Solve(*weights, fraction).parameter : fraction));
}

Quaternion CubicRotation(const Piece<Vec4>& piece, const Vec4& raw) {
  // The way from q to -q leads through zero, and is the same rotation on both sides.
  return Normalized(raw == Vec4{} ? piece.value : raw);
}

Vec4 RotationRateAt(const Piece<Vec4>& piece, const Weights* weights, double fraction) {
  if (piece.form == Form::kLinear) return SlerpRate(piece.value, piece.linear, fraction);
  if (piece.form == Form::kEased) {
    const Vec4 by_progress = SlerpRate(piece.value, piece.linear, Eased(piece.ease, fraction));
    return by_progress * EaseRate(piece.ease, fraction);
  }
  const Solution at =
      piece.form == Form::kWeighted ? SolveMoving(*weights, fraction) : Solution{fraction, 1};
  const Vec4 raw = piece.Cubic(at.parameter);
  if (raw == Vec4{}) return {};
  // Normalising drops the part of the change that lies along the quaternion.
  const Quaternion unit = Normalized(raw);
  const Vec4 change = piece.CubicRate(at.parameter);
  return (change - unit * Dot(unit, change)) / Dot(unit, raw) / at.pace;
}

}  // namespace curvecast::internal
