#pragma once

#include "curvecast/core/motion/mover_sample.h"

namespace curvecast {

// One sample of any timed asset. A mover's has the most to it, so that serves for all: `position`
// is the value, and the components past the asset's dimensions are zero.
using Reading = MoverSample<Vec4>;

// A built-in point with zeros after its components, and back.
template <BuiltInPoint T>
Vec4 Widen(const T& point) {
  return MakeVec<4>([&](int axis) { return axis < kDimensions<T> ? Component(point, axis) : 0.0; });
}

template <BuiltInPoint T>
T Narrow(const Vec4& wide) {
  if constexpr (kDimensions<T> == 1) {
    return wide[0];
  } else {
    return MakeVec<kDimensions<T>>([&](int axis) { return wide[axis]; });
  }
}

// `sample` with its vectors widened or narrowed to the type To.
template <BuiltInPoint To, BuiltInPoint From>
MoverSample<To> Resized(const MoverSample<From>& sample) {
  const auto resize = [](const From& vector) { return Narrow<To>(Widen(vector)); };
  return {resize(sample.position),  resize(sample.velocity),
          resize(sample.direction), resize(sample.push),
          sample.heading,           sample.up,
          sample.orientation,       sample.u,
          sample.distance,          sample.lap,
          sample.travelled,         sample.done};
}

}  // namespace curvecast
