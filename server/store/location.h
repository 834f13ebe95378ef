#pragma once

// A store's location is a postgresql:// URL, or else the folder of an SQLite store.

#include <memory>
#include <string>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

[[nodiscard]] Result<std::unique_ptr<SqlStore>> OpenStore(const std::string& location,
                                                          Access access = Access::kWrite);

// The location for messages, without any password.
[[nodiscard]] std::string StoreLabel(const std::string& location);

// Copies a store that may be in use, history included, into a new one.
[[nodiscard]] Result<RevisionRange> CopyStore(const std::string& from, const std::string& to);

}  // namespace curvecast
