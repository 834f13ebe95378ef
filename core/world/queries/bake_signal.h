#pragma once

#include "curvecast/core/bake/internal/adaptive.h"
#include "curvecast/core/world/queries/bake_layout.h"

namespace curvecast {

// The subject as the curve that a bake to a tolerance searches. For a spline, this also moves the
// layout onto `u`.
[[nodiscard]] Signal SignalOf(const Subject& subject, BakeLayout& layout);

}  // namespace curvecast
