#include <algorithm>

#include "curvecast/core/edit/key_values.h"

namespace curvecast {
namespace {

double TimeAfter(const Keys& before, const Keys& after, double time_ms) {
  // The later key of a jump owns its instant.
  const size_t next =
      std::ranges::upper_bound(before, time_ms, {}, &Key<Vec4>::time_ms) - before.begin();
  if (next == 0) return after.front().time_ms;
  const double start_ms = after[next - 1].time_ms;
  if (next == before.size()) return start_ms;
  const double end_ms = after[next].time_ms;
  if (start_ms == before[next - 1].time_ms && end_ms == before[next].time_ms) return time_ms;
  const double share =
      (time_ms - before[next - 1].time_ms) / (before[next].time_ms - before[next - 1].time_ms);
  return std::min(start_ms + share * (end_ms - start_ms), end_ms);
}

// Whether kHermite intervals pass through key `i` with no kink.
bool IsSmooth(const Keys& keys, size_t i) {
  return i > 0 && i + 1 < keys.size() && keys[i - 1].interp == Interp::kHermite &&
         keys[i].interp == Interp::kHermite && keys[i].in_slope == keys[i].out_slope;
}

void StretchSlopes(const Keys& before, Keys& after) {
  for (size_t i = 0; i + 1 < before.size(); ++i) {
    const double scale =
        (before[i + 1].time_ms - before[i].time_ms) / (after[i + 1].time_ms - after[i].time_ms);
    // A jump has no shape to keep.
    if (before[i].interp != Interp::kHermite || !std::isnormal(scale)) continue;
    std::optional<Vec4>& leaving = after[i].out_slope;
    std::optional<Vec4>& arriving = after[i + 1].in_slope;
    if (leaving && !IsSmooth(before, i)) leaving = *leaving * scale;
    if (arriving && !IsSmooth(before, i + 1)) arriving = *arriving * scale;
  }
}

}  // namespace

Result<> MoveKeys(EditedTrack& track, std::span<const KeyMove> moves) {
  if (moves.empty()) return InvalidArgument("moves: must not be empty");
  EditedTrack moved = track;
  Keys& keys = moved.keys;
  for (size_t i = 0; i < moves.size(); ++i) {
    const auto& [key, time_ms, value] = moves[i];
    if (key >= keys.size())
      return InvalidArgument("moves[{}].key: must be below {}, got {}", i, keys.size(), key);
    if (time_ms && !std::isfinite(*time_ms))
      return InvalidArgument("moves[{}].time_ms: must be finite, got {}", i, *time_ms);
    if (time_ms) keys[key].time_ms = *time_ms;
    if (!value) continue;
    const auto made = internal::ValueFor(moved, key, *value);
    if (!made) return InvalidArgument("moves[{}].{}", i, made.error().message);
    keys[key].value = *made;
  }
  for (size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].time_ms >= keys[i - 1].time_ms) continue;
    return InvalidArgument("key {} would be at {} ms, after key {} at {} ms", i - 1,
                           keys[i - 1].time_ms, i, keys[i].time_ms);
  }
  StretchSlopes(track.keys, keys);
  for (double& marker_ms : moved.markers_ms) marker_ms = TimeAfter(track.keys, keys, marker_ms);
  track = std::move(moved);
  return {};
}

}  // namespace curvecast
