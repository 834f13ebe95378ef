#pragma once

#include <memory>
#include <string>

#include "curvecast/server/store/sql_store.h"

namespace curvecast {

// Opens the store in the schema "curvecast" of the database at `url`. It is a SharedStore. Fails,
// and changes nothing, if the store is in a format that this version does not read. Once it is
// open, its errors name no host, user or file: those go to the log.
[[nodiscard]] Result<std::unique_ptr<SqlStore>> OpenPostgresStore(const std::string& url,
                                                                  Access access = Access::kWrite);

}  // namespace curvecast
