#pragma once

// At -Oz, each sum of two points would be a call that passes them through memory. Included before a
// source, this keeps the arithmetic of points in line.

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>

#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#include "curvecast/core/math/vec.h"
#pragma clang attribute pop
