#include <algorithm>

#include "curvecast/core/edit/hermite_keys.h"
#include "curvecast/core/edit/key_values.h"
#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast {
namespace {

size_t FirstKeyFrom(const Keys& keys, double time_ms) {
  return std::ranges::lower_bound(keys, time_ms, {}, &Key<Vec4>::time_ms) - keys.begin();
}

// The intervals whose kCubic slopes depend on the gap before key `next`. Some may not exist.
std::vector<size_t> IntervalsAround(const EditedTrack& track, size_t next) {
  const size_t count = track.keys.size();
  std::vector<size_t> intervals = {next - 2, next - 1, next};
  if (track.options.smooth_loop && (next <= 1 || next + 1 >= count))
    intervals.insert(intervals.end(), {0, count - 2});
  std::erase_if(intervals, [&](size_t i) { return i >= count; });
  return intervals;
}

// Before the first key or after the last.
void AddOuterKey(Keys& keys, double time_ms, bool holds) {
  const bool is_first = time_ms < keys.front().time_ms;
  const Key<Vec4>& end = is_first ? keys.front() : keys.back();
  const Key<Vec4> key{time_ms, end.value, end.interp, end.ease};
  keys.insert(is_first ? keys.begin() : keys.end(), key);
  // Slopes would make it bulge.
  Key<Vec4>& from = keys[is_first ? 0 : keys.size() - 2];
  if (holds && from.interp >= Interp::kCubic) from.interp = Interp::kLinear;
}

// On the curve, and moving on as key `index` does.
void AddLikeKey(EditedTrack& track, size_t index, double time_ms) {
  Keys& keys = track.keys;
  const auto piece = internal::MakePiece<Vec4>(keys, index, track.options);
  const Vec4 value = internal::ValueAt(piece, nullptr, piece.Fraction(time_ms));
  const Key<Vec4> key{time_ms, value, keys[index].interp, keys[index].ease};
  keys.insert(keys.begin() + static_cast<ptrdiff_t>(index) + 1, key);
}

}  // namespace

Result<AddedKey> AddKey(EditedTrack& track, double time_ms, const std::optional<KeyValue>& value) {
  if (!std::isfinite(time_ms)) return InvalidArgument("time_ms: must be finite, got {}", time_ms);
  Keys& keys = track.keys;
  const size_t next = FirstKeyFrom(keys, time_ms);
  if (next < keys.size() && keys[next].time_ms == time_ms)
    return InvalidArgument("time_ms: key {} is at {} already", next, time_ms);
  if (value) {
    if (const auto valid = internal::ValueFor(track, 0, *value); !valid) return Forward(valid);
  } else {
    internal::FreezeCubics(track, IntervalsAround(track, next));
  }

  AddedKey added;
  if (next == 0 || next == keys.size()) {
    AddOuterKey(keys, time_ms, !value);
  } else if (keys[next - 1].interp == Interp::kHermite) {
    internal::SplitHermite(keys, next - 1, time_ms, !value);
  } else if (keys[next - 1].interp == Interp::kEased && !value) {
    added.error = internal::FreezeEase(track, next - 1, time_ms);
  } else {
    AddLikeKey(track, next - 1, time_ms);
  }
  added.index = FirstKeyFrom(keys, time_ms);
  if (value) keys[added.index].value = *internal::ValueFor(track, added.index, *value);
  return added;
}

}  // namespace curvecast
