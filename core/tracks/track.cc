#include "curvecast/core/tracks/track.h"

#include <array>
#include <cmath>
#include <concepts>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/tracks/internal/rotation_extremes.h"

namespace curvecast {
namespace {

using internal::Form;
using internal::Piece;

// Where a s + b s^2 + c s^3 turns. A turn that does not exist is NaN or infinite.
std::array<double, 2> TurningPoints(double a, double b, double c) {
  // Scaled so that the discriminant neither overflows nor underflows.
  const double scale = std::max({std::abs(a), std::abs(b), std::abs(c)});
  a /= scale;
  b /= scale;
  c /= scale;
  // This form of the quadratic formula cancels nothing, and holds as c goes to 0.
  const double q = -(b + std::copysign(std::sqrt(b * b - 3 * a * c), b));
  return {a / q, q / (3 * c)};
}

template <BuiltInPoint T>
class BoundsBuilder {
 public:
  explicit BoundsBuilder(const T& first) : low_(first), high_(first) {}

  void Add(const T& value) {
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      Component(low_, axis) = std::min(Component(low_, axis), Component(value, axis));
      Component(high_, axis) = std::max(Component(high_, axis), Component(value, axis));
    }
  }

  // Adds the extremes strictly between the piece's two keys.
  void AddOvershoot(const Piece<T>& piece) {
    if constexpr (std::same_as<T, Vec4>) {
      if (piece.rotation) {
        for (const Quaternion& extreme : internal::RotationExtremes(piece)) Add(extreme);
        return;
      }
    }
    if (piece.form == Form::kEased) {
      const auto [least, greatest] = EaseBounds(piece.ease);
      if (least < 0) Add(piece.value + piece.linear * least);
      if (greatest > 1) Add(piece.value + piece.linear * greatest);
    }
    if (!piece.is_cubic()) return;
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      for (const double s :
           TurningPoints(Component(piece.linear, axis), Component(piece.quadratic, axis),
                         Component(piece.cubic, axis))) {
        if (s > 0 && s < 1) Add(piece.Cubic(s));
      }
    }
  }

  [[nodiscard]] Box<T> bounds() const { return {low_, high_}; }

 private:
  T low_;
  T high_;
};

template <BuiltInPoint T, typename PieceAt>
Box<T> BoundsOfPieces(std::size_t count, PieceAt piece_at) {
  const auto key_of = [](const Piece<T>& piece) { return internal::ValueAt(piece, nullptr, 0); };
  BoundsBuilder<T> builder(key_of(piece_at(0)));
  for (std::size_t i = 0; i < count; ++i) {
    internal::Spend(1);
    const Piece<T> piece = piece_at(i);
    // The middle one of three keys at one time is never shown, nor approached.
    const bool hidden =
        i > 0 && i + 1 < count && piece_at(i - 1).start_ms == piece_at(i + 1).start_ms;
    if (!hidden) builder.Add(key_of(piece));
    builder.AddOvershoot(piece);
    if constexpr (std::same_as<T, Vec4>) {
      if (!piece.rotation || !piece.is_cubic()) continue;
      // The short way may lead up to the negative of the next key.
      const Quaternion next = key_of(piece_at(i + 1));
      if (internal::HaveOppositeSigns(piece.Cubic(1), next)) builder.Add(Vec4{} - next);
    }
  }
  return builder.bounds();
}

}  // namespace

template <Point T>
Box<T> TrackView<T>::Bounds() const requires BuiltInPoint<T> {
  return BoundsOfPieces<T>(size(),
                           [&](std::size_t i) { return internal::MakePiece(keys_, i, options_); });
}

template <Point T>
Box<T> Track<T>::Bounds() const requires BuiltInPoint<T> {
  return BoundsOfPieces<T>(size(), [&](std::size_t i) { return pieces_[i]; });
}

template class TrackView<double>;
template class TrackView<Vec2>;
template class TrackView<Vec3>;
template class TrackView<Vec4>;
template class Track<double>;
template class Track<Vec2>;
template class Track<Vec3>;
template class Track<Vec4>;

}  // namespace curvecast
