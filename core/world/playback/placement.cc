#include "curvecast/core/world/playback/placement.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

// Up to four numbers, with zeros after them.
Vec4 Padded(const Numbers& numbers) {
  return MakeVec<4>([&](int axis) { return axis < numbers.size() ? numbers[axis] : 0.0; });
}

bool IsFinite(const Vec4& v) {
  return std::all_of(v.at.begin(), v.at.end(), [](double x) { return std::isfinite(x); });
}

// The same angle, above -pi and up to pi.
double Wrapped(double angle) {
  const double rest = std::fmod(angle, 2 * kPi);
  return rest > kPi ? rest - 2 * kPi : rest <= -kPi ? rest + 2 * kPi : rest;
}

// How many numbers describe a turn of this asset.
int TurnSize(const TimedAsset& asset) {
  if (asset.is_rotation() || asset.dimensions() == 3) return 4;
  return asset.dimensions() == 2 ? 1 : 0;
}

Vec4 Turned(double angle, const Vec4& v) { return Widen(Rotate(angle, Narrow<Vec2>(v))); }
Vec4 Turned(const Quaternion& q, const Vec4& v) { return Widen(Rotate(q, Narrow<Vec3>(v))); }

void TurnFacing(double angle, Reading& reading) {
  reading.direction = Turned(angle, reading.direction);
  reading.heading = Wrapped(reading.heading + angle);
}

void TurnFacing(const Quaternion& q, Reading& reading) {
  reading.direction = Turned(q, reading.direction);
  reading.up = Rotate(q, reading.up);
  reading.orientation = Compose(q, reading.orientation);
}

template <typename Turn>
void TurnAll(const Turn& turn, Reading& reading) {
  for (Vec4* vector : {&reading.position, &reading.velocity, &reading.push})
    *vector = Turned(turn, *vector);
  TurnFacing(turn, reading);
}

Result<> CheckNumbers(const char* field, const Numbers& numbers, int size) {
  if (!numbers.empty() && numbers.size() != size) {
    return InvalidArgument("transform.{}: must have {} numbers for this asset, got {}", field, size,
                           numbers.size());
  }
  if (!IsFinite(Padded(numbers))) return InvalidArgument("transform.{}: must be finite", field);
  return {};
}

}  // namespace

std::optional<v1::Blend> BlendBetween(const TimedAsset& asset, const Reading& before,
                                      const Reading& now, double start_ms, double duration_ms) {
  const Vec4 offset = before.position - now.position;
  const bool turns = before.heading != now.heading || before.orientation != now.orientation;
  if (!IsFinite(offset) || (offset == Vec4{} && !turns)) return std::nullopt;
  v1::Blend blend;
  blend.set_start_ms(start_ms);
  blend.set_duration_ms(duration_ms);
  if (asset.is_rotation()) {
    Append(Compose(before.position, Inverse(now.position)), *blend.mutable_turn());
    return blend;
  }
  blend.mutable_offset()->Add(offset.at.begin(), offset.at.begin() + asset.dimensions());
  if (turns && asset.dimensions() == 2) blend.add_turn(Wrapped(before.heading - now.heading));
  if (turns && asset.dimensions() == 3)
    Append(Compose(before.orientation, Inverse(now.orientation)), *blend.mutable_turn());
  return blend;
}

void ApplyBlend(const TimedAsset& asset, const v1::Blend& blend, double server_ms,
                double clock_rate, Reading& reading) {
  const double t = std::clamp((server_ms - blend.start_ms()) / blend.duration_ms(), 0.0, 1.0);
  const double weight = 1 - t * t * (3 - 2 * t);
  constexpr double kSlowestRate = 1e-9;
  const double weight_per_s =
      clock_rate < kSlowestRate ? 0 : -6 * t * (1 - t) / blend.duration_ms() * 1000 / clock_rate;

  const Vec4 turn = Padded(blend.turn());
  if (asset.is_rotation()) {
    const Quaternion left = Slerp(kNoRotation, turn, weight);
    reading.velocity =
        Compose(left, reading.velocity) +
        Compose(SlerpRate(kNoRotation, turn, weight), reading.position) * weight_per_s;
    reading.position = Compose(left, reading.position);
    return;
  }
  reading.position = reading.position + Padded(blend.offset()) * weight;
  reading.velocity = reading.velocity + Padded(blend.offset()) * weight_per_s;
  if (blend.turn_size() == 1) TurnFacing(turn[0] * weight, reading);
  if (blend.turn_size() == 4) TurnFacing(Slerp(kNoRotation, turn, weight), reading);
}

Result<> CheckTransform(const TimedAsset& asset, const v1::Transform& transform) {
  if (!asset.columns().Has(v1::Samples::VELOCITY)) {
    return InvalidArgument("transform: a {} takes none", asset.kind());
  }
  if (transform.has_scale() && !(transform.scale() > 0 && std::isfinite(transform.scale()))) {
    return InvalidArgument("transform.scale: must be finite and positive, got {}",
                           transform.scale());
  }
  if (auto ok = CheckNumbers("rotation", transform.rotation(), TurnSize(asset)); !ok) return ok;
  if (transform.rotation_size() == 4 && Padded(transform.rotation()) == Vec4{}) {
    return InvalidArgument("transform.rotation: must not be zero");
  }
  // One placement serves the position and the rotation track of the same thing.
  return CheckNumbers("translation", transform.translation(),
                      asset.is_rotation() ? 3 : asset.dimensions());
}

void ApplyTransform(const TimedAsset& asset, const v1::Transform& transform, Reading& reading) {
  const Vec4 turn = Padded(transform.rotation());
  if (asset.is_rotation()) {
    reading.position = Compose(Normalized(turn), reading.position);
    reading.velocity = Compose(Normalized(turn), reading.velocity);
    return;
  }
  if (transform.has_scale()) {
    for (Vec4* vector : {&reading.position, &reading.velocity, &reading.push})
      *vector = *vector * transform.scale();
  }
  if (transform.rotation_size() == 1) TurnAll(turn[0], reading);
  if (transform.rotation_size() == 4) TurnAll(Normalized(turn), reading);
  reading.position = reading.position + Padded(transform.translation());
}

}  // namespace curvecast
