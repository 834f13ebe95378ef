#pragma once

// Commits that are large in different ways, as a watch sends them.

#include <string>
#include <vector>

#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/bench/uneven_walk.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast::bench {

inline v1::Asset& AddAsset(v1::Commit& commit, const std::string& name) {
  v1::StoredAsset& put = *commit.add_puts();
  put.mutable_spec()->set_name(name);
  return *put.mutable_spec();
}

inline void AddWalk(v1::Commit& commit, const std::string& name, int points) {
  v1::Spline& spline = *AddAsset(commit, name).mutable_spline();
  for (const Vec3& point : UnevenWalk(points).points) {
    spline.add_points()->mutable_position()->Add(point.at.begin(), point.at.end());
  }
}

inline void AddMoverOn(v1::Commit& commit, const std::string& spline) {
  v1::Mover& mover = *AddAsset(commit, spline + "_car").mutable_mover();
  mover.set_spline(spline);
  mover.set_speed(10);
}

inline v1::Commit ManySmallAssets() {
  v1::Commit commit;
  for (int i = 0; i < 10'000; ++i) {
    const std::string name = "level/road" + std::to_string(i);
    AddWalk(commit, name, 4);
    AddMoverOn(commit, name);
  }
  return commit;
}

inline v1::Commit OneLongSpline() {
  v1::Commit commit;
  AddWalk(commit, "level/road", 100'000);
  AddMoverOn(commit, "level/road");
  return commit;
}

inline v1::Commit OneLongTrack() {
  v1::Commit commit;
  v1::Track& track = *AddAsset(commit, "level/take").mutable_track();
  for (const Vec3& point : UnevenWalk(1'000'000).points) {
    v1::Key& key = *track.add_keys();
    key.set_time_ms(10.0 * track.keys_size());
    key.mutable_value()->Add(point.at.begin(), point.at.end());
  }
  return commit;
}

// A snapshot with the puts of `commit`, and then commits that put them all again, with every spline
// stretched so that it is compiled afresh. They are so far apart that the mirror forgets the
// earlier ones.
inline std::vector<v1::WatchResponse> Reloads(const v1::Commit& commit, int count) {
  std::vector<v1::WatchResponse> messages;
  const auto keep = [&](const v1::WatchResponse& piece) -> Result<> {
    messages.push_back(piece);
    return {};
  };
  for (int revision = 1; revision <= count; ++revision) {
    const double server_ms = 10'000.0 * revision;
    Delivery delivery;
    for (v1::StoredAsset put : commit.puts()) {
      if (put.spec().has_spline()) Stretch(*put.mutable_spec(), 1 + revision / 100.0);
      delivery.puts.push_back(std::make_shared<Entry>(std::move(put)));
    }
    delivery.snapshot = revision == 1;
    delivery.header.set_revision(revision);
    delivery.header.set_effect_ms(server_ms);
    Must(SendInPieces(delivery, server_ms, keep));
  }
  return messages;
}

}  // namespace curvecast::bench
