#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <variant>
#include <vector>

#include "curvecast/core/motion/path.h"

namespace curvecast {

struct RibbonOptions {
  // This many cross-sections, both ends included. They are evenly spaced, except that the one
  // nearest to a corner moves onto it.
  struct Count {
    uint64_t count = 0;
  };
  // A cross-section on each corner, and between corners evenly spaced ones at most this far apart.
  struct Spacing {
    double spacing = 0;
  };

  std::variant<Count, Spacing> density;
  // The distance to each edge. Unset means the path's own.
  std::optional<double> width_left;
  std::optional<double> width_right;
  // A moving average of the centre, the widths and the banking, over this many cross-sections on
  // each side. It rounds corners off, and leaves the ends of an open path in place.
  uint32_t smoothing = 0;
  // The distance over which `v` gains 1, adjusted to whole repeats on a closed path. Unset means
  // the mean width.
  std::optional<double> texture_length;
  // A ribbon is built whole, at about 200 bytes for each cross-section.
  uint64_t max_sections = UINT64_MAX;
};

// A cross-section. A 2D path lies in the XY plane, and its normal is +Z.
struct RibbonSection {
  Vec3 left;
  Vec3 right;
  Vec3 normal;
  // Along the path.
  double distance;
  // The texture coordinate along the ribbon.
  double v;
};

// With vertex 2i on the left of cross-section i and 2i + 1 on its right, these plus 2i are the two
// triangles between it and the next.
inline constexpr uint32_t kRibbonTriangles[] = {0, 1, 3, 0, 3, 2};

// Fails, naming the field, for an option out of range, missing widths, or a path that has no length
// or is larger than 1e100; and with kResourceExhausted past `max_sections`. T is Vec2 or Vec3.
template <BuiltInPoint T>
[[nodiscard]] Result<> CheckRibbon(const Path<T>& path, const RibbonOptions& options);

// The surface of a road along `path`. Fails only where CheckRibbon does, and with kCancelled
// if `stop` ends it early.
//
// Every number is finite, and no triangle is clockwise as seen from the sum of its two
// cross-sections' normals; one may have no area. A corner, which is a turn of over 10 degrees
// between segments, is mitred out to at most four widths. On a closed path the last cross-section
// has the vertices and the normal of the first, bit for bit.
template <BuiltInPoint T>
[[nodiscard]] Result<std::vector<RibbonSection>> BakeRibbon(const Path<T>& path,
                                                            const RibbonOptions& options,
                                                            const std::stop_token& stop = {});

}  // namespace curvecast
