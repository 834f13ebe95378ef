#pragma once

// Puts one axis of a camera on the pixel grid. Every number here counts pixels.

#include <cmath>

namespace curvecast::internal {

// Halves go up on both sides of zero, so that the grid is the same everywhere.
[[nodiscard]] inline double NearestPixel(double pixels) { return std::floor(pixels + 0.5); }

// What happened in one step, before snapping.
struct AxisStep {
  double view_before = 0;
  double view = 0;
  double target_before = 0;
  double target = 0;
  // Whether the target is moving on towards the level's edge, where the view has stopped.
  bool held_at_edge = false;
};

// The pixel for the view, which was at `pixel_before`. The target is drawn at its nearest pixel.
//
// Rounding the view on its own makes the target shake, as the two change pixel on different frames.
// Rounding the gap between them makes the scenery shake instead. So the view's steps are timed such
// that neither the view nor that gap ever moves against its true motion.
[[nodiscard]] double SnapView(double pixel_before, const AxisStep& step);

}  // namespace curvecast::internal
