#pragma once

// Finds where a 3D spline pitches past the vertical, upwards or downwards.

#include <memory>
#include <vector>

#include "curvecast/core/curves/spline.h"

namespace curvecast::internal {

// A stretch within 30 degrees of vertical, in which a level frame would flip or whip round. It may
// be a single corner.
struct VerticalPassage {
  // On a closed spline `to_u` may lie in the next lap.
  double from_u;
  double to_u;
  // Horizontal unit vectors: the headings with which the spline comes in and goes out.
  Vec3 heading_in;
  Vec3 heading_out;
  // Whether it goes over the top. If not, it overhangs for a while and comes back.
  bool inverts;
  bool climbs;
};

// What a walk along a spline has found. A later walk, after an edit, skips from one checkpoint to
// the next wherever nothing has changed.
struct VerticalSurvey {
  // The start of a segment at which the spline is not steep.
  struct Checkpoint {
    int segment;
    // Whether the walk from the checkpoint before looked at no other segments than its own.
    bool is_local;
    size_t passages_before;
    Vec3 arriving_direction;
  };

  // In order, but for one that a closed spline's second lap finds, which comes last.
  std::vector<VerticalPassage> passages;
  std::vector<Checkpoint> checkpoints;
};

struct SurveyedSpline {
  const Spline<Vec3>* spline = nullptr;
  const VerticalSurvey* survey = nullptr;
};

class VerticalPassageFinder;

// Fills `survey`, and sets `found` to the passages in order. Takes time in proportion to the
// segments. `finder` starts as null, and keeps the search between slices. `before` may be empty.
void FindVerticalPassages(const Spline<Vec3>& spline, SurveyedSpline before,
                          std::shared_ptr<VerticalPassageFinder>& finder, VerticalSurvey& survey,
                          std::vector<VerticalPassage>& found, Stages& stages);

}  // namespace curvecast::internal
