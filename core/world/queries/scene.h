#pragma once

#include "curvecast/core/world/history.h"
#include "curvecast/core/world/queries/limits.h"
#include "curvecast/v1/scene.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::SampleSceneResponse> SampleScene(const History& history,
                                                          const v1::SampleSceneRequest& request,
                                                          const Limits& limits = {});

// The same reply for a server, which only sends it. It parses to the same, but its groups are
// encoded already and cannot be read from this message. That saves making a string of each name.
[[nodiscard]] Result<v1::SampleSceneResponse> SampleSceneToSend(
    const History& history, const v1::SampleSceneRequest& request, const Limits& limits = {});

}  // namespace curvecast
