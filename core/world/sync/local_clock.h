#pragma once

#include "curvecast/core/world/revisions/timeline.h"

namespace curvecast {

// `timeline` as it would be had `operation` taken effect at `server_ms`, with nothing touching that
// clock afterwards. A clock that is not there is made. Revision numbers stay as they are, so one
// then comes twice.
[[nodiscard]] Result<Timeline> WithClockSet(const Timeline& timeline,
                                            const v1::ClockOperation& operation, double server_ms);

}  // namespace curvecast
