#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// Puts assets that a reader named relative to their file inside `folder`. A slash makes a further
// folder. What a name may not hold becomes "_", a long name is cut, and a repeated one ends in
// "_2", "_3" and so on. The first asset without a name is called `folder` itself.
void NameInside(std::string_view folder, std::span<v1::Asset> assets);

// A distinct name of one part for each of `names`. An empty one is `noun` and its index, a slash
// becomes "_", and a repeat ends in "_2" and so on. None takes a name that another has as written.
[[nodiscard]] std::vector<std::string> DistinctFolderNames(const std::vector<std::string>& names,
                                                           std::string_view noun);

// Records which way y points in a flat asset, for plots and the viewer, unless a label says so.
void LabelYDown(v1::Asset& asset);

}  // namespace curvecast
