#pragma once

#include "curvecast/core/bake/simplify.h"

namespace curvecast::internal {

// Gives `result`, whose curve is `fitted`, the roll, widths and channels of `path`, as SimplifyPath
// promises. It cuts segments where those need more points, which leaves the shape as it is, and
// renumbers the pins. Returns false if that takes as many points as `path` has, or once stopped.
template <BuiltInPoint T>
[[nodiscard]] bool CarryDetails(const Path<T>& path, const PathDetails& details, double tolerance,
                                const Spline<T>& fitted, const std::stop_token& stop,
                                SimplifiedPath<T>& result);

}  // namespace curvecast::internal
