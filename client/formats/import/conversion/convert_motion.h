#pragma once

// Applies `axes` and `scale` of the options to what rides on splines. A returned text says what
// was left as it is, and is empty if nothing was.

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

void ScaleMarkers(double scale, google::protobuf::RepeatedPtrField<v1::PathMarker>& markers);
void ScaleRoute(double scale, v1::Route& route);
void ConvertMover(const ImportOptions& options, v1::Mover& mover);
[[nodiscard]] std::string_view ConvertDolly(const ImportOptions& options, v1::Dolly& dolly);
[[nodiscard]] std::string_view ConvertCameraRig(const ImportOptions& options, v1::CameraRig& rig);

}  // namespace curvecast
