#pragma once

// A store's location is a postgresql:// URL, or else the folder of an SQLite store.

#include <memory>
#include <string>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

// Refuses, without quoting it, a folder's name that looks like a mistyped database.
[[nodiscard]] Result<std::unique_ptr<SqlStore>> OpenStore(const std::string& location,
                                                          Access access = Access::kWrite);

// A location that has been opened, for messages, without any password.
[[nodiscard]] std::string StoreLabel(const std::string& location);

// Copies a store that may be in use, history included, into a new one.
[[nodiscard]] Result<RevisionRange> CopyStore(const std::string& from, const std::string& to);

}  // namespace curvecast
