#include "curvecast/core/motion/camera.h"
#include "curvecast/core/internal/stack_vector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <numbers>
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/motion/internal/camera_snap.h"

namespace curvecast {
namespace {

using internal::NearestPixel;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// After this many half-lives nothing is left of any gap. The cap keeps infinity out of the sums.
constexpr double kMaxHalfLives = 1e30;

// Exact at both ends, and where `from` and `to` are equal.
double Between(double from, double to, double share) {
  return share == 1 ? to : from + (to - from) * share;
}

// The share of a goal's even move, lasting `half_lives`, that the view has yet to cover at its end:
// (1 - e^-x) / x.
double ShareLeftOfRamp(double half_lives) {
  const double x = half_lives * std::numbers::ln2;
  // The subtraction would cancel here, and the series is exact to the last digit.
  if (x < 1e-3) return 1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5)));
  return (1 - Exp2(-half_lives)) / x;
}

// Where the view's corner may be on one axis.
Box<double> CornerRange(const CameraSpec& spec, int axis, double scale) {
  if (!spec.bounds) return {-kInfinity, kInfinity};
  const double min = spec.bounds->min[axis];
  const double max = spec.bounds->max[axis] - spec.view_size[axis] * scale;
  const double pixel = spec.pixel_size;
  const double middle = (min + max) / 2;
  if (max < min) {
    const double centred = pixel > 0 ? NearestPixel(middle / pixel) * pixel : middle;
    return {centred, centred};
  }
  if (pixel == 0) return {min, max};
  // 0.3 / 0.1 falls just short of 3, which must not cost the level its last pixel.
  constexpr double kRounding = 1e-6;
  const double first = std::ceil(min / pixel - kRounding);
  const double last = std::floor(max / pixel + kRounding);
  if (last < first) return {middle, middle};
  return {std::clamp(first * pixel, min, max), std::clamp(last * pixel, min, max)};
}

bool Follows(CameraMode mode, int axis, bool grounded) {
  if (axis == 0) return mode != CameraMode::kXLocked;
  return mode == CameraMode::kPlatformLocked ? grounded : mode != CameraMode::kYLocked;
}

}  // namespace

struct CameraRig::Crossing {
  // How far through the step, from 0 to 1.
  double share;
  size_t trigger;
  Vec2 position;
  CameraMode mode;
};

struct CameraRig::Crossings : internal::StackVector<Crossing, 16> {};

CameraRig::CameraRig(const CameraSpec& spec) : spec_(spec), corners_{} {
  const std::vector<CameraTrigger>& triggers = spec_.triggers;
  for (int axis = 0; axis < 2; ++axis) {
    const Box<double> range = CornerRange(spec_, axis, 1);
    corners_.min[axis] = range.min;
    corners_.max[axis] = range.max;
    for (size_t i = 0; i < triggers.size(); ++i) {
      if (triggers[i].from[axis] == triggers[i].to[axis]) across_[axis].push_back(i);
    }
    internal::Sort(across_[axis].begin(), across_[axis].end(), [&](size_t a, size_t b) {
      return triggers[a].from[axis] < triggers[b].from[axis];
    });
  }
}

Box<double> CameraRig::Corners(int axis, double scale) const {
  if (scale != 1) return CornerRange(spec_, axis, scale);
  return {corners_.min[axis], corners_.max[axis]};
}

double CameraRig::UnboundedGoal(int axis, double box, double scale) const {
  return box + (spec_.view_offset[axis] - spec_.view_size[axis] * scale / 2);
}

double CameraRig::Bounded(int axis, double corner, double scale) const {
  const Box<double> corners = Corners(axis, scale);
  return std::clamp(corner, corners.min, corners.max);
}

double CameraRig::ScaleFor(Vec2 reach) const {
  if (!spec_.framing) return 1;
  double scale = 0;
  // It need not grow once the whole level fits.
  double whole_level = spec_.bounds ? 0 : kInfinity;
  for (int axis = 0; axis < 2; ++axis) {
    scale = std::max(scale, 2 * reach[axis] / spec_.view_size[axis]);
    if (!spec_.bounds) continue;
    const double level = spec_.bounds->max[axis] - spec_.bounds->min[axis];
    whole_level = std::max(whole_level, level / spec_.view_size[axis]);
  }
  const double most = std::min(spec_.framing->max_scale.value_or(1e15), whole_level);
  return std::max(std::min(scale, most), spec_.framing->min_scale);
}

double CameraRig::GoalScale(const CameraTarget& target) const {
  const double margin = spec_.framing ? spec_.framing->margin : 0;
  return ScaleFor(MakeVec<2>([&](int axis) {
    return target.size[axis] / 2 + margin + std::abs(spec_.view_offset[axis]);
  }));
}

void CameraRig::Zoom(double scale, CameraState& state) const {
  if (scale == state.scale) return;
  for (int axis = 0; axis < 2; ++axis) {
    const double growth = spec_.view_size[axis] * (scale - state.scale);
    state.smooth_corner[axis] = Bounded(axis, state.smooth_corner[axis] - growth / 2, scale);
  }
  state.scale = scale;
}

CameraTarget GroupOf(std::span<const CameraTarget> members) {
  CameraTarget group = members[0];
  if (members.size() == 1) return group;
  for (int axis = 0; axis < 2; ++axis) {
    Box<double> edges = {kInfinity, -kInfinity};
    for (const CameraTarget& member : members) {
      edges.min = std::min(edges.min, member.position[axis] - member.size[axis] / 2);
      edges.max = std::max(edges.max, member.position[axis] + member.size[axis] / 2);
      group.grounded |= member.grounded;
    }
    group.position[axis] = (edges.min + edges.max) / 2;
    group.size[axis] = edges.max - edges.min;
  }
  return group;
}

void CameraRig::FindCrossings(const CameraState& state, Vec2 to, Crossings& crossings) const {
  const Vec2 from = state.target.position;
  for (int axis = 0; axis < 2; ++axis) {
    const double move = to[axis] - from[axis];
    if (move == 0) continue;
    const int along = 1 - axis;
    const auto line_of = [&](size_t trigger) { return spec_.triggers[trigger].from[axis]; };
    const double least = std::min(from[axis], to[axis]);
    const double most = std::max(from[axis], to[axis]);
    auto next = std::partition_point(across_[axis].begin(), across_[axis].end(),
                                     [&](size_t trigger) { return line_of(trigger) < least; });
    for (; next != across_[axis].end() && line_of(*next) <= most; ++next) {
      const CameraTrigger& trigger = spec_.triggers[*next];
      const double line = line_of(*next);
      // Reaching the line counted as crossing it, so going on the same way does not.
      if (line == from[axis] && state.last_direction[axis] * move > 0) continue;
      const std::optional<CameraMode> mode = move > 0 ? trigger.increasing : trigger.decreasing;
      const double share = std::abs((line - from[axis]) / move);
      Vec2 position{line, line};
      position[along] = Between(from[along], to[along], share);
      const auto [first, last] = std::minmax({trigger.from[along], trigger.to[along]});
      if (mode && position[along] >= first && position[along] <= last) {
        crossings->push_back({share, *next, position, *mode});
      }
    }
  }
  internal::Sort(crossings->begin(), crossings->end(), [](const Crossing& a, const Crossing& b) {
    return std::tie(a.share, a.trigger) < std::tie(b.share, b.trigger);
  });
}

// Moves the box and the smooth corner while the target goes straight to `target`, in one mode.
//
// The goal rests until the target meets the box's side, then moves with it, and rests again once
// the view's edge would meet the level's. This is the closed form of easing after such a goal.
void CameraRig::Follow(const CameraTarget& target, bool grounded, double elapsed_ms,
                       CameraState& state) const {
  for (int axis = 0; axis < 2; ++axis) {
    const double from = state.target.position[axis];
    const double to = target.position[axis];
    double first_box = state.box[axis];
    if (Follows(state.mode, axis, grounded)) {
      const double slack = std::max(0.0, (spec_.box_size[axis] - target.size[axis]) / 2);
      first_box = std::clamp(first_box, from - slack, from + slack);
      state.box[axis] = std::clamp(first_box, to - slack, to + slack);
    }
    const double unbounded_goal = UnboundedGoal(axis, state.box[axis], state.scale);
    const double goal = Bounded(axis, unbounded_goal, state.scale);
    double& corner = state.smooth_corner[axis];
    corner = Bounded(axis, spec_.half_life_ms == 0 ? goal : corner, state.scale);
    if (spec_.half_life_ms == 0 || elapsed_ms == 0) continue;

    const double half_lives = std::min(elapsed_ms / spec_.half_life_ms, kMaxHalfLives);
    const double first_goal =
        Bounded(axis, UnboundedGoal(axis, first_box, state.scale), state.scale);
    double gap = (corner - first_goal) * Exp2(-half_lives);
    if (goal != first_goal) {
      const double moving = std::min(1.0, (goal - first_goal) / (to - from));
      const double resting = std::clamp((unbounded_goal - goal) / (to - from), 0.0, 1.0);
      gap -=
          (goal - first_goal) * ShareLeftOfRamp(moving * half_lives) * Exp2(-resting * half_lives);
    }
    // Not even rounding may take it outside of where it and its goal have been.
    corner = std::clamp(goal + gap, std::min({corner, first_goal, goal}),
                        std::max({corner, first_goal, goal}));
  }
  state.target = target;
}

double CameraRig::SnappedPixel(int axis, const CameraState& before,
                               const CameraState& after) const {
  const double pixel = spec_.pixel_size;
  const double corner = after.smooth_corner[axis];
  const double from = before.target.position[axis];
  const double to = after.target.position[axis];
  const Box<double> corners = Corners(axis, after.scale);
  const internal::AxisStep step{
      .view_before = before.smooth_corner[axis] / pixel,
      .view = corner / pixel,
      .target_before = from / pixel,
      .target = to / pixel,
      .held_at_edge = (to > from && corner == corners.max) || (to < from && corner == corners.min)};
  return internal::SnapView(NearestPixel(before.corner[axis] / pixel), step);
}

// Works out what is drawn.
void CameraRig::Frame(const CameraState& before, CameraState& after) const {
  const double pixel = spec_.pixel_size;
  if (pixel == 0) {
    after.corner = after.smooth_corner;
    after.target_on_screen = after.target.position - after.corner;
    return;
  }
  for (int axis = 0; axis < 2; ++axis) {
    after.corner[axis] = Bounded(axis, SnappedPixel(axis, before, after) * pixel, after.scale);
    const double target_pixel = NearestPixel(after.target.position[axis] / pixel);
    after.target_on_screen[axis] =
        (target_pixel - NearestPixel(after.corner[axis] / pixel)) * pixel;
  }
}

CameraState CameraRig::Start(const CameraTarget& target) const {
  const double scale = GoalScale(target);
  const Vec2 corner = MakeVec<2>([&](int axis) {
    return Bounded(axis, UnboundedGoal(axis, target.position[axis], scale), scale);
  });
  const CameraState unsnapped{.corner = corner,
                              .mode = spec_.mode,
                              .box = target.position,
                              .smooth_corner = corner,
                              .target = target,
                              .scale = scale};
  CameraState state = unsnapped;
  Frame(unsnapped, state);
  return state;
}

CameraState CameraRig::Step(const CameraState& state, const CameraTarget& target,
                            std::vector<CameraSwitch>* fired) const {
  const double elapsed_ms = std::max(0.0, target.time_ms - state.target.time_ms);
  const bool stayed_grounded = state.target.grounded && target.grounded;

  CameraState next = state;
  if (spec_.framing || state.scale != 1) {
    const bool eases = spec_.framing && spec_.half_life_ms > 0;
    const double left = eases ? Exp2(-std::min(elapsed_ms / spec_.half_life_ms, kMaxHalfLives)) : 0;
    Zoom(Between(GoalScale(target), state.scale, left), next);
  }
  double done = 0;
  Crossings crossings;
  FindCrossings(state, target.position, crossings);
  for (const Crossing& crossing : *crossings) {
    CameraTarget on_line = target;
    on_line.position = crossing.position;
    Follow(on_line, stayed_grounded, (crossing.share - done) * elapsed_ms, next);
    done = crossing.share;
    next.mode = crossing.mode;
    if (fired == nullptr) continue;
    const double time_ms = Between(state.target.time_ms, target.time_ms, crossing.share);
    fired->push_back({crossing.trigger, time_ms, crossing.mode});
  }
  Follow(target, stayed_grounded, (1 - done) * elapsed_ms, next);
  // A landing happens at the instant of the step that reports it.
  if (target.grounded && !stayed_grounded) Follow(target, /*grounded=*/true, 0, next);

  for (int axis = 0; axis < 2; ++axis) {
    const double move = target.position[axis] - state.target.position[axis];
    if (move != 0) next.last_direction[axis] = std::copysign(1.0, move);
  }
  if (spec_.framing) {
    // Easing may use up the margin, but must not let a target out of the view.
    const Vec2 centre = next.smooth_corner + spec_.view_size * (next.scale / 2);
    const Vec2 reach = MakeVec<2>([&](int axis) {
      return std::abs(target.position[axis] - centre[axis]) + target.size[axis] / 2;
    });
    Zoom(std::max(next.scale, ScaleFor(reach)), next);
  }
  Frame(state, next);
  return next;
}

}  // namespace curvecast
