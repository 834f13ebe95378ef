#pragma once

#include <functional>

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/camera.pb.h"

// The calls of the same names in service.proto.
namespace curvecast {

[[nodiscard]] Result<v1::StepCameraResponse> StepCamera(const History& history,
                                                        const v1::StepCameraRequest& request,
                                                        const Limits& limits = {});

// Takes one piece of a bake, which lives only during the call. A failure stops the bake.
using CameraPieceSink = std::function<Result<>(const v1::BakeCameraResponse&)>;

// Its memory does not grow with the number of frames.
[[nodiscard]] Result<> BakeCamera(const History& history, const v1::BakeCameraRequest& request,
                                  const CameraPieceSink& sink, const Limits& limits = {});

}  // namespace curvecast
