#pragma once

#include <functional>

#include "curvecast/core/world/history.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast {

// Takes one piece of a bake, which lives only during the call. A failure stops the bake.
using PieceSink = std::function<Result<>(const v1::BakeResponse&)>;

// The call of the same name in service.proto. Its memory does not grow with the number of samples.
[[nodiscard]] Result<> Bake(const History& history, const v1::BakeRequest& request,
                            const PieceSink& sink);

}  // namespace curvecast
