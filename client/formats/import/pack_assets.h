#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// The assets in a pack file as they were at its end, without the clock "main". Under a prefix, they
// refer to each other's copies.
[[nodiscard]] Result<Imported> ReadPackAssets(std::string_view bytes, const ImportOptions& options);

}  // namespace curvecast
