#pragma once

#include <functional>
#include <stop_token>

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/ribbon.pb.h"

namespace curvecast {

// Takes one piece of a ribbon, which lives only during the call. A failure stops the bake.
using RibbonSink = std::function<Result<>(const v1::BakeRibbonsResponse&)>;

// The call of the same name in service.proto. It holds one whole ribbon at a time.
[[nodiscard]] Result<> BakeRibbons(const History& history, const v1::BakeRibbonsRequest& request,
                                   const RibbonSink& sink, const Limits& limits = {},
                                   const std::stop_token& stop = {});

}  // namespace curvecast
