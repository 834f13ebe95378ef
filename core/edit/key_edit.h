#pragma once

// Edits of a track's keys that keep the rest of its shape. A track of fewer than four values has
// zeros for the others, which stay zeros. The keys must be ones that Track::Create takes.

#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/tracks/key.h"

namespace curvecast {

using Keys = std::vector<Key<Vec4>>;

struct EditedTrack {
  Keys keys;
  TrackOptions options;
  // The times of its markers.
  std::vector<double> markers_ms;
};

// A new value for a key.
struct KeyValue {
  // With `component`, only that number counts.
  Vec4 value{};
  // A rotation's other components make room for it. If they are all 0, it turns about the axis of
  // the nearest key that has one.
  std::optional<int> component;
  // The component comes from a pointer. Near 1 and -1, where a small change is a large turn, a
  // rotation's then lags behind.
  bool dragged = false;
};

struct AddedKey {
  size_t index = 0;
  // How far the curve was found to be from the old one. 0 if it is exact, or was given a value.
  double error = 0;
};

// Adds a key at a time that has none. Beyond the keys, it holds the nearer end's value.
//
// Without a `value` the curve keeps its shape. kCubic intervals whose slopes the key would change
// become kHermite. So does a kEased interval, with further keys: exactly for quad, cubic, back and
// bounce, and to a thousandth of its change for the other eases and for rotations. A rotation's
// later keys may be negated.
//
// With a `value` the key moves on as the one before it does, and no other key is added.
[[nodiscard]] Result<AddedKey> AddKey(EditedTrack& track, double time_ms,
                                      const std::optional<KeyValue>& value = {});

// The key before a gap leads on across it. A kHermite one keeps the slopes at both ends, which
// undoes an AddKey. Markers keep their times, or go to the nearer end. Fails if no key would be
// left.
[[nodiscard]] Result<> DeleteKeys(EditedTrack& track, std::span<const size_t> indices);

struct KeyMove {
  size_t key = 0;
  std::optional<double> time_ms;
  std::optional<KeyValue> value;
};

// A marker keeps its share of the time between its two keys. A kHermite interval is stretched with
// its handles, except that a key with the same slope on both sides keeps it. A rotation is
// normalised. Fails, and changes nothing, if the keys would be out of order.
[[nodiscard]] Result<> MoveKeys(EditedTrack& track, std::span<const KeyMove> moves);

}  // namespace curvecast
