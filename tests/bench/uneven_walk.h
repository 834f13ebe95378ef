#pragma once

#include <cmath>
#include <random>

#include "curvecast/core/curves/spline_spec.h"

namespace curvecast::bench {

// A random walk whose longest steps are some fifty times its shortest.
inline SplineSpec<Vec3> UnevenWalk(int point_count) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  SplineSpec<Vec3> spec;
  Vec3 point{0, 0, 0};
  for (int i = 0; i < point_count; ++i) {
    spec.points.push_back(point);
    const double stride = 10 * std::exp(2 * unit(random));
    point = point + Vec3{unit(random), unit(random), unit(random)} * stride;
  }
  return spec;
}

}  // namespace curvecast::bench
