#include "curvecast/client/formats/import/unity/unity_curves.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/key_times.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/quaternion.h"

namespace curvecast {
namespace {

struct UnityKey {
  Vec4 value{};
  // Per second, and infinite for a step.
  Vec4 in_slope{};
  Vec4 out_slope{};
  Vec4 in_weight{};
  Vec4 out_weight{};
};

int SizeOf(UnityValues values) {
  if (values == UnityValues::kNumber || values == UnityValues::kDepth) return 1;
  return values == UnityValues::kQuaternion ? 4 : 3;
}

Vec4 MirrorOf(UnityValues values) {
  if (values == UnityValues::kDepth) return {-1, 1, 1, 1};
  if (values == UnityValues::kPosition) return {1, 1, -1, 1};
  return values == UnityValues::kQuaternion ? Vec4{-1, -1, 1, 1} : Vec4{1, 1, 1, 1};
}

Result<Vec4> ComponentsOf(const JsonDocument& key, std::string_view field, int size) {
  const JsonDocument& whole = MemberOf(key, field);
  Vec4 numbers{};
  for (int i = 0; i < size; ++i) {
    const JsonDocument& part = size == 1 ? whole : MemberOf(whole, std::string(1, "xyzw"[i]));
    const bool is_step = field.ends_with("Slope") && (part == "Infinity" || part == "-Infinity");
    const std::optional<double> number = is_step ? HUGE_VAL : NumberIn(part);
    if (!number) return InvalidArgument("{}: must be a finite number, got {}", field, Shown(part));
    numbers[i] = *number;
  }
  return numbers;
}

Result<UnityKey> ReadUnityKey(const JsonDocument& entry, UnityValues values) {
  constexpr double kPlain = 1.0 / 3;
  UnityKey key{.in_weight = {kPlain, kPlain, kPlain, kPlain},
               .out_weight = {kPlain, kPlain, kPlain, kPlain}};
  // A weight whose bit is not set is stale.
  const int mode = IndexOf(entry, "weightedMode").value_or(0);
  const struct {
    const char* field;
    Vec4& numbers;
    bool counts;
  } fields[] = {{"value", key.value, true},
                {"inSlope", key.in_slope, true},
                {"outSlope", key.out_slope, true},
                {"inWeight", key.in_weight, (mode & 1) != 0},
                {"outWeight", key.out_weight, (mode & 2) != 0}};
  for (const auto& field : fields) {
    if (!field.counts) continue;
    const Result<Vec4> numbers = ComponentsOf(entry, field.field, SizeOf(values));
    if (!numbers) return Forward(numbers);
    field.numbers = *numbers;
  }
  const Vec4 mirror = MirrorOf(values);
  for (Vec4* numbers : {&key.value, &key.in_slope, &key.out_slope}) {
    for (int i = 0; i < 4; ++i) (*numbers)[i] *= mirror[i];
  }
  return key;
}

// `order` names the axes as they are applied.
Quaternion MirroredTurnOf(const Vec4& degrees, std::string_view order) {
  Quaternion whole = kNoRotation;
  for (const char name : order) {
    const int axis = name - 'X';
    const double half = degrees[axis] * (kPi / 360);
    Quaternion turn{0, 0, 0, Cos(half)};
    turn[axis] = axis == 2 ? Sin(half) : -Sin(half);
    whole = Compose(turn, whole);
  }
  return whole;
}

// `order` is empty unless the values are Euler angles.
void WriteInterval(double from_ms, double to_ms, const UnityKey& first, const UnityKey& second,
                   std::string_view order, TrackWriter& writer) {
  const double seconds = (to_ms - from_ms) / 1000;
  Vec4 end = second.value;
  std::array<BezierHandle, 4> out;
  std::array<BezierHandle, 4> in;
  bool moves = false;
  for (int i = 0; i < 4; ++i) {
    if (std::isinf(first.out_slope[i]) || std::isinf(second.in_slope[i])) {
      end[i] = first.value[i];
      continue;
    }
    const double out_weight = std::clamp(first.out_weight[i], 0.0, 1.0);
    const double in_weight = std::clamp(second.in_weight[i], 0.0, 1.0);
    out[i] = {out_weight, out_weight * seconds * first.out_slope[i]};
    in[i] = {in_weight, -in_weight * seconds * second.in_slope[i]};
    moves = moves || end[i] != first.value[i] || out[i].rise != 0 || in[i].rise != 0;
  }
  if (!moves) {
    writer.Hold(from_ms, to_ms, order.empty() ? end : MirroredTurnOf(end, order));
  } else if (order.empty()) {
    writer.Beziers(from_ms, to_ms, first.value, end, out, in);
  } else {
    const Blend degrees = TrackWriter::BlendOfBeziers(first.value, end, out, in);
    writer.Curve(from_ms, to_ms,
                 [&](double share) { return MirroredTurnOf(degrees(share), order); });
  }
}

}  // namespace

Result<std::vector<double>> UnityTimesMs(const JsonDocument& list) {
  std::vector<double> seconds;
  for (const JsonDocument& item : list) {
    const std::optional<double> time = NumberIn(MemberOf(item, "time"));
    if (!time || std::abs(*time) > kLatestKeySeconds) {
      return InvalidArgument("key {}: time: must be a number of seconds, got {}", seconds.size(),
                             Shown(MemberOf(item, "time")));
    }
    seconds.push_back(*time);
  }
  return KeyTimesMs(seconds);
}

Result<v1::Track> ReadUnityCurve(const JsonDocument& curve, UnityValues values, UnitySpan span,
                                 FittingTotals& totals) {
  const JsonDocument& list = MemberOf(curve, "m_Curve");
  if (!list.is_array()) return InvalidArgument("m_Curve: must be a list, got {}", Shown(list));
  const Result<std::vector<double>> times_ms = UnityTimesMs(list);
  if (!times_ms) return Forward(times_ms);
  if (!std::is_sorted(times_ms->begin(), times_ms->end())) {
    return InvalidArgument("the keys' times must not fall");
  }
  std::string_view order;
  if (values == UnityValues::kEulerAngles) {
    constexpr std::string_view kOrders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    const size_t index = IndexOf(curve, "m_RotationOrder").value_or(4);
    if (index >= std::size(kOrders)) {
      return InvalidArgument("m_RotationOrder: must be 0 to 5, got {}", index);
    }
    order = kOrders[index];
  }
  const bool is_rotation = !order.empty() || values == UnityValues::kQuaternion;
  TrackWriter writer(is_rotation ? 4 : SizeOf(values), is_rotation, span.length_ms, totals);
  UnityKey before;
  for (size_t i = 0; i < list.size(); ++i) {
    const Result<UnityKey> key = ReadUnityKey(list[i], values);
    if (!key) return Forward(key, fmt::format("key {}", i));
    const double time_ms = (*times_ms)[i] - span.start_ms;
    if (i > 0)
      WriteInterval((*times_ms)[i - 1] - span.start_ms, time_ms, before, *key, order, writer);
    // An interval that ends at this key may hold the earlier value to its end.
    if (i + 1 == list.size() || time_ms >= span.length_ms) {
      writer.Instant(time_ms, order.empty() ? key->value : MirroredTurnOf(key->value, order));
    }
    before = *key;
  }
  return std::move(writer).Finish();
}

Result<v1::FrameTrack> ReadUnityObjectKeys(const JsonDocument& keys, UnitySpan span,
                                           double last_ms) {
  if (!keys.is_array()) return InvalidArgument("curve: must be a list, got {}", Shown(keys));
  const Result<std::vector<double>> times_ms = UnityTimesMs(keys);
  if (!times_ms) return Forward(times_ms);
  if (!std::is_sorted(times_ms->begin(), times_ms->end())) {
    return InvalidArgument("the keys' times must not fall");
  }
  v1::FrameTrack track;
  std::map<std::pair<std::string_view, std::string_view>, int> indices;
  double shown_ms = 0;
  for (size_t i = 0;
       i < keys.size() && (i == 0 || (*times_ms)[i] - span.start_ms <= span.length_ms); ++i) {
    const JsonDocument& object = MemberOf(keys[i], "value");
    const std::pair id{TextOf(object, "guid"), TextOf(object, "fileID")};
    const int index = indices.try_emplace(id, indices.size()).first->second;
    const bool is_last = i + 1 == keys.size();
    const double end_ms =
        is_last ? span.length_ms : std::min((*times_ms)[i + 1] - span.start_ms, span.length_ms);
    const double duration_ms = end_ms > shown_ms ? end_ms - shown_ms : is_last ? last_ms : 0;
    if (duration_ms <= 0) continue;
    v1::Frame& frame = *track.add_frames();
    frame.set_index(index);
    frame.set_duration_ms(duration_ms);
    shown_ms = end_ms;
  }
  return track;
}

}  // namespace curvecast
