#pragma once

#include "curvecast/client/formats/import/godot/godot_nodes.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

// Radians by which roll may differ from Godot's tilt, which is linear in the Bézier's parameter.
inline constexpr double kTiltTolerance = 0.02;

// The properties of a Curve2D or a Curve3D as a spline, which has no points if the curve has under
// two. It is a loop if the curve is closed, or ends where it starts. Notes what is not exact.
[[nodiscard]] Result<v1::Spline> ReadGodotCurve(const JsonDocument& curve, int dimensions,
                                                const Placement& placement,
                                                std::vector<std::string>& notes);

}  // namespace curvecast
