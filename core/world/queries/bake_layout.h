#pragma once

#include <functional>
#include <stop_token>

#include "curvecast/core/bake/internal/adaptive.h"
#include "curvecast/core/world/queries/subject.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast {

// Where the samples of one bake job lie. It must not outlive the subject's asset.
struct BakeLayout {
  Sampling sampling;
  Extent extent;
  uint64_t total = 0;
  // Hands over each coordinate on `sampling.axis`. Empty if they are even over `extent`.
  std::function<Result<>(const CoordinateSink&)> walk;
  // Completes a piece whose `first` and `samples` are filled. May be empty.
  std::function<void(v1::BakeResponse&)> complete;
};

// Checks the job and counts its samples. A search for a tolerance spends from `probe_budget`,
// and heeds `stop`.
[[nodiscard]] Result<BakeLayout> LayOutBake(const Subject& subject, const v1::BakeJob& job,
                                            uint64_t& probe_budget, const std::stop_token& stop);

}  // namespace curvecast
