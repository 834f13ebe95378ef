#pragma once

#include "curvecast/core/world/assets/path_asset.h"

namespace curvecast {

// Where a point that is `on` another spline lies.
struct Junction {
  size_t point;
  int dimensions;
  // Its directions are zero unless the spline is to leave along them.
  PathAsset::Pose pose;

  friend bool operator==(const Junction&, const Junction&) = default;
};

// Adds those among some of the points of a spline. Fails, naming the field, for a bad one.
[[nodiscard]] Result<> AddJunctions(const v1::Asset& spline, internal::IndexRange points,
                                    const PartFinder& parts, std::vector<Junction>& junctions);

// Whether a spline compiles to the same with either set of parts. Only its junctions can differ.
[[nodiscard]] bool HasSameJunctions(const v1::Asset& spline, const PartFinder& a,
                                    const PartFinder& b);

[[nodiscard]] std::vector<Mention> JunctionMentions(const v1::Asset& spline);

}  // namespace curvecast
