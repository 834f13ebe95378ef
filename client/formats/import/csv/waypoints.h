#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// Reads decoded text as a table with a waypoint in each row, and makes one nameless asset: the
// default Catmull-Rom spline through them, with the other columns as its channels, markers and
// labels. Uses `closed` and `columns` of `options`.
[[nodiscard]] Result<Imported> ReadWaypoints(std::string_view text, const ImportOptions& options);

}  // namespace curvecast
