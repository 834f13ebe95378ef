#pragma once

#include "curvecast/core/edit/place_match.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

// Keeps the roll, widths and channels of `original` along `spline`, which has the edit's points,
// each with what its origin gave. `before` has the original's details, and `after` the new shape.
//
// A new end copies the old end. A new point within gets those smooth values that the points on both
// sides give. A deleted point passes a step to the next point, and any value that it alone gave.
void CarryDetails(const v1::Spline& original, const Path<Vec4>& before, const SplineEdit& edit,
                  const Path<Vec4>& after, const PlaceMatch& places, v1::Spline& spline);

}  // namespace curvecast
