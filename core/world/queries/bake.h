#pragma once

#include <functional>
#include <stop_token>

#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast {

// Takes one piece of a bake, which lives only during the call. A failure stops the bake.
using PieceSink = std::function<Result<>(const v1::BakeResponse&)>;

// The call of the same name in service.proto. Its memory does not grow with the number of samples.
//
// Up to `threads`, from 1 to 1,024, evaluate pieces side by side. The caller's is one of them, and
// the rest end with the call. `sink` gets the same pieces, in order and on the calling thread.
// `stop` ends the work that comes before and between pieces, with kCancelled.
[[nodiscard]] Result<> Bake(const History& history, const v1::BakeRequest& request,
                            const PieceSink& sink, int threads = 1, const Limits& limits = {},
                            const std::stop_token& stop = {});

// Whether the bake may take long: it has more than 8,192 samples in all, a tolerance to search
// for, or large inline assets.
[[nodiscard]] bool IsLargeBake(const History& history, const v1::BakeRequest& request);

}  // namespace curvecast
