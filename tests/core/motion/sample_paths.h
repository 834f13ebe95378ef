#pragma once

#include "curvecast/core/motion/path.h"
#include "curvecast/tests/core/curves/sample_splines.h"

namespace curvecast {

template <typename T>
Path<T> PathOf(const SplineSpec<T>& spec, const PathDetails& details = {}) {
  Result<Path<T>> path = Path<T>::Create(spec, details);
  EXPECT_TRUE(path) << path.error().message;
  return std::move(path).value();
}

template <typename T>
SplineSpec<T> Polyline(std::vector<T> points, bool closed = false) {
  return {.kind = SplineKind::kLinear, .closed = closed, .points = std::move(points)};
}

}  // namespace curvecast
