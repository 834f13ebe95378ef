#pragma once

#include <vector>

#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast::internal {

// Rotations that a piece of a rotation track shows or approaches. With its first key, they include
// the least and the greatest of each component.
[[nodiscard]] std::vector<Quaternion> RotationExtremes(const Piece<Vec4>& piece);

}  // namespace curvecast::internal
