#include "curvecast/client/formats/keys/keyed_curve.h"

#include <algorithm>

#include "curvecast/core/math/quaternion.h"

namespace curvecast {
namespace {

Quaternion AsQuaternion(const KeyValue& value) { return {value[0], value[1], value[2], value[3]}; }
KeyValue AsKeyValue(const Quaternion& q) { return {q.at.begin(), q.at.end()}; }

}  // namespace

KeyValue KeyedCurve::At(double time_ms) const {
  const auto next = std::ranges::upper_bound(keys, time_ms, {}, &Keyframe::time_ms);
  if (next == keys.begin()) return next->value;
  const Keyframe& key = *(next - 1);
  if (next == keys.end() || way == Way::kStep) return key.value;
  const double length_ms = next->time_ms - key.time_ms;
  const double t = (time_ms - key.time_ms) / length_ms;
  if (way == Way::kLinear) return MixOf(key.value, next->value, t, is_rotation);
  KeyValue value = key.value;
  for (size_t i = 0; i < value.size(); ++i) {
    const double by_slopes = (key.out_slope[i] * (1 - t) - next->in_slope[i] * t) * length_ms;
    value[i] += (next->value[i] - value[i]) * t * t * (3 - 2 * t) + by_slopes * t * (1 - t);
  }
  return is_rotation ? AsKeyValue(Normalized(AsQuaternion(value))) : value;
}

KeyValue MixOf(const KeyValue& from, const KeyValue& to, double share, bool is_rotation) {
  if (is_rotation) return AsKeyValue(Slerp(AsQuaternion(from), AsQuaternion(to), share));
  KeyValue mix = from;
  for (size_t i = 0; i < mix.size(); ++i) mix[i] += (to[i] - from[i]) * share;
  return mix;
}

double GapBetween(const KeyValue& a, const KeyValue& b, bool is_rotation) {
  const double sign = is_rotation && Dot(AsQuaternion(a), AsQuaternion(b)) < 0 ? -1 : 1;
  double gap = 0;
  for (size_t i = 0; i < a.size(); ++i) gap = std::max(gap, std::abs(a[i] - sign * b[i]));
  return gap;
}

}  // namespace curvecast
