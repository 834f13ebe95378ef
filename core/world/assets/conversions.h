#pragma once

// Between the messages' numbers and enums and those of the core.

#include <type_traits>

#include "curvecast/core/math/vec.h"
#include "curvecast/core/result.h"
#include "curvecast/core/tracks/ease.h"
#include "curvecast/core/tracks/wrap.h"
#include "curvecast/v1/ease.pb.h"
#include "curvecast/v1/measure.pb.h"
#include "curvecast/v1/wrap.pb.h"

namespace curvecast {

using Numbers = google::protobuf::RepeatedField<double>;

static_assert(static_cast<int>(Wrap::kLoop) == v1::Wrap::LOOP &&
              static_cast<int>(Wrap::kPingPong) == v1::Wrap::PING_PONG);
inline Wrap ToWrap(v1::Wrap::Mode mode) { return static_cast<Wrap>(mode); }

// `curve` must not be NONE.
static_assert(static_cast<int>(Ease::kBounceInOut) + 1 == v1::Ease::BOUNCE_IN_OUT);
inline Ease ToEase(v1::Ease::Curve curve) { return static_cast<Ease>(curve - 1); }

// Fails unless there are as many numbers as T has components.
template <BuiltInPoint T>
[[nodiscard]] Result<T> ToPoint(const Numbers& numbers) {
  if (numbers.size() != kDimensions<T>) {
    return InvalidArgument("must have {} {}, got {}", kDimensions<T>,
                           kDimensions<T> == 1 ? "number" : "numbers", numbers.size());
  }
  T point{};
  for (int axis = 0; axis < kDimensions<T>; ++axis) Component(point, axis) = numbers[axis];
  return point;
}

template <BuiltInPoint T>
void Append(const T& point, Numbers& numbers) {
  for (int axis = 0; axis < kDimensions<T>; ++axis) numbers.Add(Component(point, axis));
}

template <BuiltInPoint T>
void SetBounds(const T& min, const T& max, v1::MeasureResponse& out) {
  Append(min, *out.mutable_bounds()->mutable_min());
  Append(max, *out.mutable_bounds()->mutable_max());
}

// Returns `function(T{})`, where T is the point type with so many components, from 1 to 4.
template <typename Function>
[[nodiscard]] std::invoke_result_t<Function, double> WithPointType(int dimensions,
                                                                   Function function) {
  if (dimensions == 1) return function(0.0);
  if (dimensions == 2) return function(Vec2{});
  if (dimensions == 3) return function(Vec3{});
  return function(Vec4{});
}

// Returns the Result of `function(T{})`, where T is the point type with as many components as
// `example` has numbers. `field` names `example` if that is not 1 to 4.
template <typename Function>
[[nodiscard]] std::invoke_result_t<Function, double> WithPointTypeOf(const Numbers& example,
                                                                     const char* field,
                                                                     Function function) {
  if (!example.empty() && example.size() <= 4) return WithPointType(example.size(), function);
  return InvalidArgument("{}: must have 1 to 4 numbers, got {}", field, example.size());
}

}  // namespace curvecast
