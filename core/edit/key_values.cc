#include "curvecast/core/edit/key_values.h"

#include <algorithm>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/quaternion.h"

namespace curvecast::internal {
namespace {

// The most radians that a dragged quaternion turns on its sphere, for each unit of the drag. It
// follows the pointer exactly while the component is within 0.94 of 0.
constexpr double kMostTurnPerUnit = 3;

Vec4 Without(Vec4 value, int component) {
  value[component] = 0;
  return value;
}

// The unit vector along the other components of the key, or of the nearest key that has any.
Vec4 AxisBeside(const Keys& keys, size_t index, int component) {
  for (size_t away = 0; away < keys.size(); ++away) {
    for (const size_t i : {index - away, index + away}) {
      if (i >= keys.size()) continue;
      const Vec4 rest = Without(Normalized(keys[i].value), component);
      if (Length(rest) > 1e-12) return Normalized(rest);
    }
  }
  return component == 3 ? Vec4{1, 0, 0, 0} : kNoRotation;
}

double SineBeside(double cosine) { return std::sqrt((1 - cosine) * (1 + cosine)); }

Vec4 RotationWith(const Keys& keys, size_t index, int component, double wanted, bool dragged) {
  const Quaternion old = Normalized(keys[index].value);
  double cosine = std::clamp(wanted, -1.0, 1.0);
  double sine = SineBeside(cosine);
  if (dragged) {
    const double from = Atan2(Length(Without(old, component)), old[component]);
    const double most = kMostTurnPerUnit * std::abs(wanted - old[component]);
    if (const double turn = Atan2(sine, cosine) - from; std::abs(turn) > most) {
      cosine = Cos(from + std::copysign(most, turn));
      sine = Sin(from + std::copysign(most, turn));
    }
  }
  Vec4 value = AxisBeside(keys, index, component) * sine;
  value[component] = cosine;
  return value;
}

}  // namespace

Result<Vec4> ValueFor(const EditedTrack& track, size_t index, const KeyValue& wanted) {
  for (const double number : wanted.value.at) {
    if (!std::isfinite(number)) return InvalidArgument("value: must be finite, got {}", number);
  }
  if (!wanted.component) {
    if (!track.options.rotation) return wanted.value;
    if (wanted.value == Vec4{}) return InvalidArgument("value: a rotation must not be zero");
    return Normalized(wanted.value);
  }
  const int component = *wanted.component;
  if (track.options.rotation)
    return RotationWith(track.keys, index, component, wanted.value[component], wanted.dragged);
  Vec4 value = track.keys[index].value;
  value[component] = wanted.value[component];
  return value;
}

void NegateFrom(Keys& keys, size_t first) {
  for (Key<Vec4>& key : std::span(keys).subspan(first)) {
    key.value = Vec4{} - key.value;
    if (key.in_slope) key.in_slope = Vec4{} - *key.in_slope;
    if (key.out_slope) key.out_slope = Vec4{} - *key.out_slope;
  }
}

}  // namespace curvecast::internal
