#pragma once

#include <fmt/core.h>

#include <random>
#include <string>

#include "curvecast/tests/bench/uneven_walk.h"
#include "curvecast/v1/asset.pb.h"
#include "curvecast/v1/catalog.pb.h"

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

inline void Stretch(v1::Asset& spline, double factor) {
  for (v1::SplinePoint& point : *spline.mutable_spline()->mutable_points()) {
    for (double& coordinate : *point.mutable_position()) coordinate *= factor;
  }
}

// A version of a walk that differs from the others in the shape of every segment. A walk that is
// only shifted would keep most of what was compiled for the one before.
inline v1::Asset WalkVersion(const std::string& name, int point_count, int version) {
  v1::Asset asset = WalkAsset(name, point_count);
  Stretch(asset, 1 + version / 100.0);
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

inline constexpr int kLevelSplines = 100;

inline std::string LevelSplineName(int index) { return fmt::format("level/path{}", index); }

// Looping movers with varied speeds and starts. By name, those of one spline come in a row, which
// is the best order for a chord table.
inline v1::PublishRequest LevelOfMovers(int dimensions, int mover_count) {
  v1::PublishRequest level;
  level.set_lead_ms(0);
  for (int i = 0; i < kLevelSplines; ++i) {
    v1::Asset& walk = *level.add_puts() = WalkAsset(LevelSplineName(i), 64, i);
    for (auto& point : *walk.mutable_spline()->mutable_points()) {
      point.mutable_position()->Truncate(dimensions);
    }
  }
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int i = 0; i < mover_count; ++i) {
    v1::Asset& asset = *level.add_puts();
    asset.set_name(fmt::format("level/car{:05}", i));
    v1::Mover& mover = *asset.mutable_mover();
    mover.set_spline(LevelSplineName(i * kLevelSplines / mover_count));
    mover.set_speed(5 + 45 * unit(random));
    mover.set_start_ms(-1e6 * unit(random));
    mover.set_wrap(v1::Wrap::LOOP);
  }
  return level;
}

}  // namespace curvecast::bench
