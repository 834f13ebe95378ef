#pragma once

#include "curvecast/core/world/history.h"
#include "curvecast/core/world/queries/limits.h"
#include "curvecast/v1/scene.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::SampleSceneResponse> SampleScene(const History& history,
                                                          const v1::SampleSceneRequest& request,
                                                          const Limits& limits = {});

}  // namespace curvecast
