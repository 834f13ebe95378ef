#include "curvecast/core/motion/internal/placement.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/math/elementary.h"

namespace curvecast::internal {
namespace {

Vec4 Turned(double angle, const Vec4& v) { return Widen(Rotate(angle, Narrow<Vec2>(v))); }
Vec4 Turned(const Quaternion& q, const Vec4& v) { return Widen(Rotate(q, Narrow<Vec3>(v))); }

void TurnFacing(double angle, Reading& reading) {
  reading.direction = Turned(angle, reading.direction);
  reading.heading = WrappedAngle(reading.heading + angle);
}

void TurnFacing(const Quaternion& q, Reading& reading) {
  reading.direction = Turned(q, reading.direction);
  reading.up = Rotate(q, reading.up);
  reading.orientation = Compose(q, reading.orientation);
}

void TurnAll(const auto& turn, Reading& reading) {
  for (Vec4* vector : {&reading.position, &reading.velocity, &reading.push})
    *vector = Turned(turn, *vector);
  TurnFacing(turn, reading);
}

}  // namespace

double WrappedAngle(double angle) {
  const double rest = std::fmod(angle, 2 * kPi);
  return rest > kPi ? rest - 2 * kPi : rest <= -kPi ? rest + 2 * kPi : rest;
}

std::optional<Fade> BlendBetween(ValueForm form, const Reading& before, const Reading& now,
                                 double start_ms, double duration_ms) {
  const Vec4 offset = before.position - now.position;
  const bool turns = before.heading != now.heading || before.orientation != now.orientation;
  const bool finite = std::ranges::all_of(offset.at, [](double x) { return std::isfinite(x); });
  if (!finite || (offset == Vec4{} && !turns)) return std::nullopt;
  Fade blend{start_ms, duration_ms};
  if (form.is_rotation) {
    blend.turn = {4, Compose(before.position, Inverse(now.position))};
    return blend;
  }
  blend.offset = offset;
  if (turns && form.dimensions == 2)
    blend.turn = {1, Widen(WrappedAngle(before.heading - now.heading))};
  if (turns && form.dimensions == 3)
    blend.turn = {4, Compose(before.orientation, Inverse(now.orientation))};
  return blend;
}

void ApplyBlend(ValueForm form, const Fade& blend, double server_ms, double rate,
                Reading& reading) {
  const auto [weight, weight_per_s] = WeightOf(blend, server_ms, rate);
  const Vec4& turn = blend.turn.numbers;
  if (form.is_rotation) {
    const Quaternion left = Slerp(kNoRotation, turn, weight);
    reading.velocity =
        Compose(left, reading.velocity) +
        Compose(SlerpRate(kNoRotation, turn, weight), reading.position) * weight_per_s;
    reading.position = Compose(left, reading.position);
    return;
  }
  reading.position = reading.position + blend.offset * weight;
  reading.velocity = reading.velocity + blend.offset * weight_per_s;
  if (blend.turn.size == 1) TurnFacing(turn[0] * weight, reading);
  if (blend.turn.size == 4) TurnFacing(Slerp(kNoRotation, turn, weight), reading);
}

void ApplyTransform(ValueForm form, const Transform& transform, Reading& reading) {
  const Vec4& turn = transform.rotation.numbers;
  if (form.is_rotation) {
    reading.position = Compose(Normalized(turn), reading.position);
    reading.velocity = Compose(Normalized(turn), reading.velocity);
    return;
  }
  if (transform.scale) {
    for (Vec4* vector : {&reading.position, &reading.velocity, &reading.push})
      *vector = *vector * *transform.scale;
  }
  if (transform.rotation.size == 1) TurnAll(turn[0], reading);
  if (transform.rotation.size == 4) TurnAll(Normalized(turn), reading);
  reading.position = reading.position + transform.translation;
}

}  // namespace curvecast::internal
