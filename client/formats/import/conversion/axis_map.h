#pragma once

#include <vector>

#include "curvecast/client/formats/import.h"

namespace curvecast {

using AxisList = std::vector<Axis>;
using Coordinates = google::protobuf::RepeatedField<double>;

// `axes` with the file's unused axes in its free places, which makes a map of all of space.
[[nodiscard]] AxisList Completed(AxisList axes);

// The determinant, -1 for a mirroring. Flat data has no z whose sign could count.
[[nodiscard]] int Handedness(const AxisList& axes, bool is_flat);

// Whether what was on a path's left ends up on its right.
[[nodiscard]] bool SwapsSides(const AxisList& axes);

// A coordinate that `numbers` lacks is `missing`. Empty `numbers` stay empty.
void MapAxes(const AxisList& axes, double scale, Coordinates& numbers, double missing = 0);

}  // namespace curvecast
