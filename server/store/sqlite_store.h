#pragma once

#include <filesystem>
#include <memory>

#include "curvecast/server/store/store.h"

namespace curvecast {

// Opens the store in `folder`, and makes a new one if there is none. The folder stays locked until
// the store is destroyed. Fails, and changes nothing, if it is locked already, or holds something
// other than a store in a format that this version reads.
[[nodiscard]] Result<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& folder);

}  // namespace curvecast
