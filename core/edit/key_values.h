#pragma once

// What the edits of a track share.

#include "curvecast/core/edit/key_edit.h"

namespace curvecast::internal {

// The value that key `index` has once it is given `wanted`. Its errors name the field.
[[nodiscard]] Result<Vec4> ValueFor(const EditedTrack& track, size_t index, const KeyValue& wanted);

// Negates a rotation's keys from `first` on, which are the same rotations.
void NegateFrom(Keys& keys, size_t first);

}  // namespace curvecast::internal
