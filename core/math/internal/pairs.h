#pragma once

// Works out a point two components at a time, on the vectors that every 64-bit processor has. The
// bits are those of the plain operators. A caller's copy of the result then need not wait for it,
// as a wide load does after narrow stores.

#include <cstring>

#include "curvecast/core/math/vec.h"

namespace curvecast::internal {

// `formula(axes)` is the point in terms of `axes(p)` for other points `p`, and of numbers.
template <typename T, typename Formula>
[[gnu::always_inline]] inline T ByPairs(Formula formula) {
#ifdef __GNUC__
  if constexpr (kDimensions<T> >= 2) {
    using Pair [[gnu::vector_size(16)]] = double;
    T point;
    const auto set_pair = [&](int axis) __attribute__((always_inline)) {
      const Pair pair = formula([axis](const T& p) __attribute__((always_inline)) {
        Pair loaded;
        std::memcpy(&loaded, &p.at[axis], sizeof(loaded));
        return loaded;
      });
      std::memcpy(&point.at[axis], &pair, sizeof(pair));
    };
    set_pair(0);
    if constexpr (kDimensions<T> == 4) set_pair(2);
    if constexpr (kDimensions<T> == 3) point[2] = formula([](const T& p) { return p[2]; });
    return point;
  } else
#endif
  {
    return formula([](const T& p) -> const T& { return p; });
  }
}

// `to = point`, which GCC would otherwise store a component at a time.
template <BuiltInPoint T>
[[gnu::always_inline]] inline void StoreByPairs(const T& point, T& to) {
  if constexpr (kDimensions<T> == 3) {
    std::memcpy(&to, &point, 2 * sizeof(double));
    to[2] = point[2];
  } else {
    std::memcpy(&to, &point, sizeof(T));
  }
}

}  // namespace curvecast::internal
