#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// Reads decoded text as a table: of keyframes if it has a time column, and otherwise of waypoints.
// With both a time and x and y, `table_as`, `closed` or `columns` of `options` must say which.
[[nodiscard]] Result<Imported> ReadKeyframesOrWaypoints(std::string_view text,
                                                        const ImportOptions& options);

}  // namespace curvecast
