#pragma once

// The caller's arrays.

#include <span>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/result.h"

namespace curvecast::c {

// Fails unless it is CURVECAST_DOUBLES or CURVECAST_FLOATS.
[[nodiscard]] Result<> CheckNumberType(int32_t type);

// Fails unless `out` is sound, and has room for `rows`.
[[nodiscard]] Result<> CheckColumns(const curvecast_columns* out, size_t rows);

// Whether it has no array but `position`.
[[nodiscard]] bool WantsOnlyPositions(const curvecast_columns& out);

// Writes `numbers` into an array of that type, from the index `first`, unless it is null.
void PutNumbers(int32_t type, void* array, size_t first, std::span<const double> numbers);

void PutRow(const curvecast_columns& out, size_t row, const Reading& reading);

}  // namespace curvecast::c
