#include "curvecast/core/motion/internal/camera_snap.h"

#include <algorithm>

namespace curvecast::internal {
namespace {

// A view that gains less than this on the target in a step is keeping pace: the rest is rounding.
constexpr double kNoise = 1e-6;

// How far the target may be from its pixel on screen before it is given another. More than a half,
// or it would flicker when it rides on the border of two.
constexpr double kStickiness = 0.75;

// The most that the view strays from its nearest pixel. It takes a target that trembles across the
// border of two pixels to drag it this far.
constexpr double kMaxStray = 2;

double TimedPixel(double pixel_before, const AxisStep& step) {
  const double view_move = step.view - step.view_before;
  const double target_move = step.target - step.target_before;
  if (view_move == 0 && !step.held_at_edge) return pixel_before;

  // From here on, moves count forwards the way that the view is going.
  const double forwards = std::copysign(1.0, view_move != 0 ? view_move : target_move);
  const double view_gain = forwards * view_move;
  const double target_gain = forwards * target_move;
  const double target_pixel = NearestPixel(step.target);
  const double target_pixel_before = NearestPixel(step.target_before);
  const double target_steps = forwards * (target_pixel - target_pixel_before);

  // The eye rests on whichever moves less on screen, the scenery or the target, so round that one.
  double wanted = NearestPixel(step.view);
  if (target_gain > 0 && view_gain > target_gain / 2) {
    const double gap = step.target - step.view;
    const double gap_before = target_pixel_before - pixel_before;
    const bool stays = std::abs(gap - gap_before) <= kStickiness;
    wanted = target_pixel - (stays ? gap_before : NearestPixel(gap));
  }

  double steps = std::max(0.0, forwards * (wanted - pixel_before));
  if (target_gain > 0) {
    const bool catching_up = view_gain > target_gain + kNoise;
    steps = catching_up ? std::max(steps, target_steps) : std::min(steps, target_steps);
  }
  return pixel_before + forwards * steps;
}

}  // namespace

double SnapView(double pixel_before, const AxisStep& step) {
  const double nearest = NearestPixel(step.view);
  return std::clamp(TimedPixel(pixel_before, step), nearest - kMaxStray, nearest + kMaxStray);
}

}  // namespace curvecast::internal
