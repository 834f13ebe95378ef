// The parts of CameraRig that refuse bad input.
#include <initializer_list>
#include <string_view>

#include "curvecast/core/motion/camera.h"

namespace curvecast {
namespace {

// Within these, nothing in a step overflows.
constexpr double kLargestInARig = 1e15;
constexpr double kSmallestPixel = 1e-15;

Result<> CheckNumber(std::string_view field, double number, double least = -kLargestInARig) {
  if (number >= least && number <= kLargestInARig) return {};
  return InvalidArgument("{}: must be from {:g} to {:g}, got {}", field, least, kLargestInARig,
                         number);
}

Result<> CheckPair(std::string_view field, Vec2 pair, double least = -kLargestInARig) {
  if (auto checked = CheckNumber(field, pair[0], least); !checked) return checked;
  return CheckNumber(field, pair[1], least);
}

Result<> FirstFailure(std::initializer_list<Result<>> checks) {
  for (const Result<>& check : checks) {
    if (!check) return check;
  }
  return {};
}

Result<> CheckTrigger(const CameraTrigger& trigger) {
  const Vec2 from = trigger.from;
  const Vec2 to = trigger.to;
  if (auto ends = FirstFailure({CheckPair("from", from), CheckPair("to", to)}); !ends) return ends;
  if ((from[0] == to[0]) == (from[1] == to[1])) {
    return InvalidArgument(
        "to: must share either its x or its y with `from`, got [{}, {}] and [{}, {}]", to[0], to[1],
        from[0], from[1]);
  }
  if (!trigger.increasing && !trigger.decreasing) {
    return InvalidArgument("increasing, decreasing: at least one must name a mode");
  }
  return {};
}

Result<> CheckFraming(const CameraFraming& framing) {
  return FirstFailure(
      {CheckNumber("framing.margin", framing.margin, 0),
       CheckNumber("framing.min_scale", framing.min_scale, 1 / kLargestInARig),
       CheckNumber("framing.max_scale", framing.max_scale.value_or(framing.min_scale),
                   framing.min_scale)});
}

Result<> CheckAxis(const CameraSpec& spec, int axis) {
  if (spec.view_size[axis] <= 0) {
    return InvalidArgument("view_size[{}]: must be positive, got {}", axis, spec.view_size[axis]);
  }
  if (spec.box_size[axis] > spec.view_size[axis]) {
    return InvalidArgument("box_size[{}]: must be at most the view's {}, got {}", axis,
                           spec.view_size[axis], spec.box_size[axis]);
  }
  if (spec.bounds && spec.bounds->max[axis] < spec.bounds->min[axis]) {
    return InvalidArgument("bounds.max[{}]: must be at least the min of {}, got {}", axis,
                           spec.bounds->min[axis], spec.bounds->max[axis]);
  }
  return {};
}

}  // namespace

Result<CameraRig> CameraRig::Create(const CameraSpec& spec) {
  const Box<Vec2> bounds = spec.bounds.value_or(Box<Vec2>{});
  const auto checked = FirstFailure({
      CheckPair("view_size", spec.view_size),
      CheckPair("box_size", spec.box_size, 0),
      CheckPair("view_offset", spec.view_offset),
      CheckPair("bounds.min", bounds.min),
      CheckPair("bounds.max", bounds.max),
      CheckNumber("half_life_ms", spec.half_life_ms, 0),
      spec.pixel_size == 0 ? Result<>()
                           : CheckNumber("pixel_size", spec.pixel_size, kSmallestPixel),
      CheckAxis(spec, 0),
      CheckAxis(spec, 1),
      spec.framing ? CheckFraming(*spec.framing) : Result<>(),
  });
  if (!checked) return Forward(checked);
  for (size_t i = 0; i < spec.triggers.size(); ++i) {
    if (auto trigger = CheckTrigger(spec.triggers[i]); !trigger) {
      return InvalidArgument("triggers[{}].{}", i, trigger.error().message);
    }
  }
  return CameraRig(spec);
}

Result<> CameraRig::Check(const CameraTarget& target) {
  return FirstFailure({CheckNumber("time_ms", target.time_ms),
                       CheckPair("position", target.position), CheckPair("size", target.size, 0)});
}

Result<> CameraRig::Check(const CameraState& state) {
  if (auto target = Check(state.target); !target) {
    return InvalidArgument("target.{}", target.error().message);
  }
  return FirstFailure({CheckPair("corner", state.corner), CheckPair("box", state.box),
                       CheckPair("smooth_corner", state.smooth_corner),
                       CheckPair("last_direction", state.last_direction),
                       CheckNumber("scale", state.scale, 1 / kLargestInARig)});
}

}  // namespace curvecast
