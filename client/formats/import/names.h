#pragma once

#include <span>
#include <string_view>

#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// Puts assets that a reader named relative to their file inside `folder`. A slash makes a further
// folder. What a name may not hold becomes "_", a long name is cut, and a repeated one ends in
// "_2", "_3" and so on. The first asset without a name is called `folder` itself.
void NameInside(std::string_view folder, std::span<v1::Asset> assets);

}  // namespace curvecast
