#pragma once

#include <vector>

#include "curvecast/client/formats/import/csv/keyframe_columns.h"
#include "curvecast/client/formats/table/table.h"

namespace curvecast {

// The time of each row in milliseconds, which never falls. A cell is a number in the column's unit
// or that of `options`, a number with its own unit, a clock's reading, or a timecode.
[[nodiscard]] Result<std::vector<double>> ReadKeyframeTimes(const Table& table,
                                                            const TimeColumn& time,
                                                            const ImportOptions& options);

}  // namespace curvecast
