#pragma once

#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/measure.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<v1::MeasureResponse> Measure(const History& history,
                                                  const v1::MeasureRequest& request);

}  // namespace curvecast
