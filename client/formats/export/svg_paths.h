#pragma once

#include <span>
#include <string>

#include "curvecast/client/formats/export/cubic_chain.h"

namespace curvecast {

struct SvgPath {
  std::string id;
  // It must be flat.
  CubicChain chain;
};

// An SVG file with a `path` for each of one or more, in their own coordinates.
[[nodiscard]] std::string WriteSvgPaths(std::span<const SvgPath> paths);

}  // namespace curvecast
