#pragma once

#include "curvecast/core/motion/path.h"
#include "curvecast/core/world/assets/kind.h"

namespace curvecast {

// `message` must be of a spline that compiles.
[[nodiscard]] PathDetails ToDetails(const v1::Spline& message);

extern const AssetKind kSplineKind;

}  // namespace curvecast
