#pragma once

#include <cstddef>

namespace curvecast {

// How often `new` has been called. A program that links this has that operator replaced.
size_t AllocationsOnThisThread();

}  // namespace curvecast
