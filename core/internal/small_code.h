#pragma once

// Where the WebAssembly build, which a page downloads, trades a little speed for size. The bits are
// the same either way.

#include <algorithm>
#include <functional>

// Before a loop.
#ifdef __wasm__
#define CURVECAST_UNROLL(turns)
#else
#define CURVECAST_PRAGMA(text) _Pragma(#text)
#define CURVECAST_UNROLL(turns) CURVECAST_PRAGMA(GCC unroll turns)
#endif

namespace curvecast::internal {

#ifdef __wasm__
inline constexpr bool kSmallCode = true;
#else
inline constexpr bool kSmallCode = false;
#endif

// Items that compare equal end up in any order.
template <typename Iterator, typename Less = std::less<>>
void Sort(Iterator first, Iterator last, Less less = {}) {
  if constexpr (kSmallCode) {
    std::make_heap(first, last, less);
    std::sort_heap(first, last, less);
  } else {
    std::sort(first, last, less);
  }
}

}  // namespace curvecast::internal
