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

class VerticalPassageFinder;

// Sets `found` to the passages, in order. Takes time in proportion to the segments. `finder` starts
// as null, and keeps the search between slices.
void FindVerticalPassages(const Spline<Vec3>& spline,
                          std::shared_ptr<VerticalPassageFinder>& finder,
                          std::vector<VerticalPassage>& found, Stages& stages);

}  // namespace curvecast::internal
