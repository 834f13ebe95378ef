#include "curvecast/client/formats/import/godot/godot_keys.h"

#include <cmath>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/quaternion.h"

namespace curvecast {
namespace {

// The two keys of an interval, between their neighbours.
using FourKeys = std::array<GodotKey, 4>;

double GodotEase(double x, double power) {
  if (power == 1 || x <= 0 || x >= 1) return x;
  if (power > 1) return Pow(x, power);
  if (power > 0) return 1 - Pow(1 - x, 1 / power);
  return x < 0.5 ? Pow(2 * x, -power) / 2 : 1 - Pow(2 - 2 * x, -power) / 2;
}

// Barry and Goldman's pyramid. A neighbour at its key's own time stands for no neighbour.
Vec4 CubicInTime(const FourKeys& keys, double share) {
  const double time_ms = std::lerp(keys[1].time_ms, keys[2].time_ms, share);
  const auto mix = [&](const Vec4& a, const Vec4& b, int from, int to) {
    const double span_ms = keys[to].time_ms - keys[from].time_ms;
    return span_ms == 0 ? a : a + (b - a) * ((time_ms - keys[from].time_ms) / span_ms);
  };
  const auto line = [&](int i) { return mix(keys[i].value, keys[i + 1].value, i, i + 1); };
  return mix(mix(line(0), line(1), 0, 2), mix(line(1), line(2), 1, 3), 1, 2);
}

// The axis times the angle.
Vec4 TurnVectorOf(const Quaternion& q) {
  const Vec4 axis{q[0], q[1], q[2], 0};
  const double sine = Length(axis);
  return sine == 0 ? axis : axis * (2 * Atan2(sine, q[3]) / sine);
}

Quaternion TurnOfVector(const Vec4& vector) {
  const double angle = Length(vector);
  if (angle == 0) return kNoRotation;
  return vector * (Sin(angle / 2) / angle) + kNoRotation * Cos(angle / 2);
}

// Godot 4 blends a cubic of turns as seen from each of the two keys.
Quaternion CubicTurn(const FourKeys& keys, double share) {
  const auto seen_from = [&](const Quaternion& base) {
    FourKeys turns = keys;
    for (GodotKey& key : turns) key.value = TurnVectorOf(Compose(Inverse(base), key.value));
    return Compose(base, TurnOfVector(CubicInTime(turns, share)));
  };
  return Slerp(seen_from(keys[1].value), seen_from(keys[2].value), share);
}

Vec4 ValueBetween(const FourKeys& keys, const GodotPlayback& playback, bool is_cubic,
                  double share) {
  const Vec4& from = keys[1].value;
  const Vec4& to = keys[2].value;
  if (!playback.is_rotation)
    return is_cubic ? CubicInTime(keys, share) : from + (to - from) * share;
  if (!is_cubic) return Slerp(from, to, share);
  if (!playback.is_godot_3) return CubicTurn(keys, share);
  return Slerp(Slerp(from, to, share), Slerp(keys[0].value, keys[3].value, share),
               2 * share * (1 - share));
}

// Moves `value` by whole turns, or to the other sign of a rotation, to lie nearest to `anchor`.
void BringNear(const Vec4& anchor, bool is_rotation, Vec4& value) {
  if (is_rotation) {
    if (Dot(anchor, value) < 0) value = value * -1;
    return;
  }
  for (int i = 0; i < 4; ++i) value[i] -= 2 * kPi * std::round((value[i] - anchor[i]) / (2 * kPi));
}

void WriteBetween(FourKeys keys, const GodotPlayback& playback, TrackWriter& writer) {
  using enum GodotInterp;
  const double from_ms = keys[1].time_ms;
  const double to_ms = keys[2].time_ms;
  const double power = keys[1].transition;
  if (playback.interp == kNearest || power == 0) return writer.Hold(from_ms, to_ms, keys[1].value);
  if (playback.is_rotation || playback.interp == kLinearAngle || playback.interp == kCubicAngle) {
    BringNear(keys[1].value, playback.is_rotation, keys[0].value);
    BringNear(keys[1].value, playback.is_rotation, keys[2].value);
    BringNear(keys[2].value, playback.is_rotation, keys[3].value);
  }
  const bool is_cubic = playback.interp == kCubic || playback.interp == kCubicAngle;
  if (!is_cubic && (power == 1 || keys[1].value == keys[2].value)) {
    return writer.Line(from_ms, to_ms, keys[1].value, keys[2].value);
  }
  if (playback.is_godot_3) {
    for (int i = 0; i < 4; ++i) keys[i].time_ms = i;
  }
  writer.Curve(from_ms, to_ms, [&](double share) {
    return ValueBetween(keys, playback, is_cubic, GodotEase(share, power));
  });
}

// Key `index` of the endless row that looping makes, which may lie outside the list.
GodotKey KeyOfRow(const std::vector<GodotKey>& keys, const GodotPlayback& playback, int index) {
  const int count = static_cast<int>(keys.size());
  if (index >= 0 && index < count) return keys[index];
  const bool is_before = index < 0;
  if (playback.wrap == v1::Wrap::CLAMP) return is_before ? keys.front() : keys.back();
  if (playback.wrap == v1::Wrap::LOOP) {
    GodotKey key = keys[is_before ? index + count : index - count];
    key.time_ms += is_before ? -playback.length_ms : playback.length_ms;
    return key;
  }
  GodotKey key = keys[is_before ? -1 - index : 2 * count - 1 - index];
  key.time_ms = (is_before ? 0 : 2 * playback.length_ms) - key.time_ms;
  return key;
}

}  // namespace

void WriteGodotKeys(std::vector<GodotKey> keys, const GodotPlayback& playback,
                    TrackWriter& writer) {
  std::erase_if(keys,
                [&](const GodotKey& key) { return key.time_ms > playback.length_ms * (1 + 1e-5); });
  if (keys.empty()) return;
  const int count = static_cast<int>(keys.size());
  // A loop runs from its last key to its first, at both ends of the clip.
  const int beyond = playback.wrap != v1::Wrap::CLAMP && count > 1 ? 1 : 0;
  for (int i = -beyond; i + 1 < count + beyond; ++i) {
    const auto key = [&](int offset) { return KeyOfRow(keys, playback, i + offset); };
    WriteBetween({key(-1), key(0), key(1), key(2)}, playback, writer);
  }
  if (beyond == 0 || keys.back().time_ms >= playback.length_ms) {
    writer.Instant(keys.back().time_ms, keys.back().value);
  }
}

}  // namespace curvecast
