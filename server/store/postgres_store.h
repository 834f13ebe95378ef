#pragma once

#include <memory>
#include <string>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

// Opens the store in the schema "curvecast" of the database at `url`. It is a SharedStore. Fails,
// and changes nothing, if the store is in a format that this version does not read.
[[nodiscard]] Result<std::unique_ptr<SqlStore>> OpenPostgresStore(const std::string& url,
                                                                  Access access = Access::kWrite);

}  // namespace curvecast
