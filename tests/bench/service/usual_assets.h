#pragma once

#include <string>

#include "curvecast/tests/bench/uneven_walk.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast::bench {

// An uneven walk as an asset. Walks with different shifts differ in every point.
inline v1::Asset WalkAsset(const std::string& name, int point_count = 64, double shift = 0) {
  v1::Asset asset;
  asset.set_name(name);
  for (const Vec3& point : UnevenWalk(point_count).points) {
    v1::SplinePoint& added = *asset.mutable_spline()->add_points();
    for (const double coordinate : point.at) added.add_position(coordinate + shift);
  }
  return asset;
}

// A linear 3D track of 64 unevenly timed keys.
inline v1::Asset WalkTrack(const std::string& name, double shift = 0) {
  v1::Asset asset;
  asset.set_name(name);
  double time_ms = 0;
  for (const Vec3& point : UnevenWalk(64).points) {
    v1::Key& key = *asset.mutable_track()->add_keys();
    key.set_time_ms(time_ms);
    for (const double coordinate : point.at) key.add_value(coordinate + shift);
    time_ms += 10 + std::abs(point[0]);
  }
  return asset;
}

}  // namespace curvecast::bench
