#pragma once

// How Godot moves from key to key.

#include <vector>

#include "curvecast/client/formats/import/track_writer.h"

namespace curvecast {

struct GodotKey {
  double time_ms = 0;
  // The power that eases the way to the next key: 1 is even, and 0 holds.
  double transition = 1;
  Vec4 value{};
};

// In the order of Godot's Animation.InterpolationType.
enum class GodotInterp { kNearest, kLinear, kCubic, kLinearAngle, kCubicAngle };

struct GodotPlayback {
  double length_ms = 0;
  // CLAMP also for a track of a loop that does not run on from its last key to its first.
  v1::Wrap::Mode wrap = v1::Wrap::CLAMP;
  GodotInterp interp = GodotInterp::kLinear;
  bool is_rotation = false;
  // Its cubics pay no heed to the keys' times.
  bool is_godot_3 = false;
};

// `keys` are in order of time. Those past the end are ignored.
void WriteGodotKeys(std::vector<GodotKey> keys, const GodotPlayback& playback, TrackWriter& writer);

}  // namespace curvecast
