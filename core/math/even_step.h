#pragma once

#include <cstdint>

namespace curvecast {

// Number `i` of `count` evenly spaced values: exactly `from` for the first, and exactly `to` for
// the last and beyond. A count of one gives `from`. It is computed from `i` alone, so rounding does
// not build up, and a value that is a whole number of whole steps is exact.
[[nodiscard]] double EvenStep(double from, double to, uint64_t count, uint64_t i);

namespace internal {
// Up to this width of range, EvenStep is `from + (to - from) * i / (count - 1)` between the ends.
inline constexpr double kWidestPlainRange = 1e280;
}  // namespace internal

}  // namespace curvecast
