#pragma once

#include <string>

#include "curvecast/client/formats/export/cubic_chain.h"

namespace curvecast {

// Radians by which the frame of an exported Curve3D may differ from the path's.
inline constexpr double kExportedTiltTolerance = 0.005;

// The text of a Godot 4 resource: a Curve2D, or a Curve3D whose tilts give it the frame of `path`.
// Where the tilt does not change evenly, the curve gains points. A loop repeats its first point.
// `chain` is that of `path`.
[[nodiscard]] Result<std::string> WriteGodotCurve(const PathAsset& path, const CubicChain& chain);

}  // namespace curvecast
