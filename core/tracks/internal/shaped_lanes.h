#pragma once

// The vector stages for pieces that are more than a polynomial in time: eased ones, weighted ones
// and rotations. Each lane has a piece of its own, and gives the same bits as ValueAt.

#include <array>
#include <cstddef>
#include <cstdint>

#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast::internal {

// Places in pieces, on their way through the stages. A stage works in whole vectors.
struct alignas(64) ShapedBlock {
  static constexpr size_t kMost = 64;
  using Row = std::array<double, kMost>;

  void Clear() { size = shapes = 0; }

  template <BuiltInPoint T>
  void Set(size_t i, const Piece<T>& piece, const Weights& weights, double time_ms) {
    const int own = piece.form == Form::kEased      ? static_cast<int>(piece.ease)
                    : piece.form == Form::kWeighted ? kWeighted
                                                    : kPlain;
    shapes |= uint64_t{1} << own;
    fraction[i] = piece.Fraction(time_ms);
    shape[i] = own;
    leaving[i] = weights.leaving;
    arriving[i] = weights.arriving;
  }

  // A shape is an Ease or one of these.
  static constexpr int kWeighted = kEaseCount;
  static constexpr int kPlain = kEaseCount + 1;

  Row fraction;
  Row shape;
  Row leaving;
  Row arriving;
  // From FindProgress: the ease's progress, the weighted cubic's parameter, or else the fraction.
  Row progress;
  size_t size = 0;
  // Has a bit for each shape that is there.
  uint64_t shapes = 0;
};

void FindProgress(ShapedBlock& block);

// A rotation track's piece, a place in it, and where its value goes.
struct RotationRow {
  const Piece<Vec4>* piece;
  double fraction;
  double progress;
  Quaternion* out;
};

// RotationAt, for at most ShapedBlock::kMost rows.
void FindRotations(const RotationRow* rows, size_t count);

}  // namespace curvecast::internal
