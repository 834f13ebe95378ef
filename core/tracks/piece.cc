#include "curvecast/core/tracks/piece.h"

namespace curvecast::internal {

Quaternion RotationAt(const Piece<Vec4>& piece, const Weights* weights, double fraction) {
  if (!piece.is_cubic()) {
    if (fraction == 0) return piece.value;
    const bool eased = piece.form == Form::kEased;
    return Slerp(piece.value, piece.linear, eased ? Eased(piece.ease, fraction) : fraction);
  }
  if (fraction == 0) return Normalized(piece.value);
  const bool weighted = piece.form == Form::kWeighted;
  const Vec4 raw = piece.Cubic(weighted ? Solve(*weights, fraction).parameter : fraction);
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

Result<> CheckKeyTiming(std::size_t i, double time_ms, double previous_ms, double first_ms,
                        Interp interp, Ease ease) {
  if (!std::isfinite(time_ms)) {
    return InvalidArgument("keys[{}].time_ms: must be finite, got {}", i, time_ms);
  }
  if (time_ms < previous_ms) {
    return InvalidArgument("keys[{}].time_ms: must not be before the previous key's {}, got {}", i,
                           previous_ms, time_ms);
  }
  if (!std::isfinite(time_ms - first_ms)) {
    return InvalidArgument(
        "keys[{}].time_ms: the time since the first key's {} must not overflow, got {}", i,
        first_ms, time_ms);
  }
  if (interp < Interp::kLinear || interp > Interp::kHermite) {
    return InvalidArgument("keys[{}].interp: must be a known interpolation, got number {}", i,
                           static_cast<int>(interp));
  }
  const int ease_number = static_cast<int>(ease);
  if (interp == Interp::kEased && (ease_number < 0 || ease_number >= kEaseCount)) {
    return InvalidArgument("keys[{}].ease: must be a known easing, got number {}", i, ease_number);
  }
  return {};
}

}  // namespace curvecast::internal
