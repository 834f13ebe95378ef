#pragma once

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/sample.pb.h"

namespace curvecast {

// The call of the same name in service.proto.
[[nodiscard]] Result<> SampleInto(const History& history, const v1::SampleRequest& request,
                                  const Limits& limits, v1::SampleResponse& response);

[[nodiscard]] inline Result<v1::SampleResponse> Sample(const History& history,
                                                       const v1::SampleRequest& request,
                                                       const Limits& limits = {}) {
  v1::SampleResponse response;
  return SampleInto(history, request, limits, response).map([&] { return std::move(response); });
}

}  // namespace curvecast
