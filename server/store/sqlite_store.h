#pragma once

#include <filesystem>
#include <memory>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

// Opens the store in `folder`. To write, it makes a new one if there is none, which only its owner
// can read, and keeps the folder locked until the store is destroyed. Fails, and changes nothing,
// if it is locked already, or holds something other than a store in a format that this version
// reads.
[[nodiscard]] Result<std::unique_ptr<SqlStore>> OpenSqliteStore(const std::filesystem::path& folder,
                                                                Access access = Access::kWrite);

}  // namespace curvecast
