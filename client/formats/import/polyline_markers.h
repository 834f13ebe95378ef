#pragma once

#include <string>
#include <vector>

#include "curvecast/core/math/vec.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

struct NamedPoint {
  std::string name;
  Vec2 position{};
};

// Gives a 2D LINEAR spline a marker for each of `points` that is within `reach` of it: at a corner
// if one is within reach, and otherwise at the nearest distance. `points` are sorted by x. Returns
// the indices of those that it took, and adds the number of comparisons to `work`.
std::vector<size_t> MarkPointsOn(const std::vector<NamedPoint>& points, double reach,
                                 v1::Spline& spline, size_t& work);

}  // namespace curvecast
