#pragma once

#include <string>
#include <vector>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// Reads what each coordinate of the result is: 2 or 3 of "x", "y" and "z", each with or without a
// minus, or "0". Or one word: "z-up" for x,z,-y and "y-down" for x,-y.
[[nodiscard]] Result<std::vector<Axis>> ParseAxes(const std::vector<std::string>& words);

// Applies `axes` and `scale` of `options` to every asset, and notes what it leaves. A
// mirroring swaps left and right widths and reverses roll, so that each edge stays the same edge.
[[nodiscard]] Result<> ConvertAxes(const ImportOptions& options, Imported& imported);

}  // namespace curvecast
